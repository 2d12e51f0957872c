#include "core/gdb/lw-gdb-location.h"

#include <string.h>

#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-stack.h"

/* Reads "a variable in $rdi", or a list of "Range 0x10-0x18: a variable in $rdi". An expression
 * goes on for more lines, and the one after an entry value is about the past. */
void
lw_symbol_location_parse (LwSymbolLocation *self, const char *text, guint64 pc)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (GStrvBuilder) registers = g_strv_builder_new ();
  gboolean applies = TRUE;

  *self = (LwSymbolLocation){ .is_member = strstr (text, "is a field of") != NULL };
  for (guint i = 0; lines[i] != NULL; i++)
    {
      const char *range = strstr (lines[i], "Range 0x");
      char *p = lines[i];

      if (range != NULL)
        {
          guint64 start = g_ascii_strtoull (range + strlen ("Range "), &p, 16);
          guint64 end = g_ascii_strtoull (p + (*p == '-'), &p, 16);

          applies = pc >= start && pc < end && self->end == 0;
          self->end = applies ? end : self->end;
        }
      while (applies && (i == 0 || !g_str_has_suffix (lines[i - 1], "entry_value")) &&
             (p = strchr (p, '$')) != NULL)
        {
          g_autofree char *name = g_strndup (p + 1, strspn (p + 1, G_CSET_a_2_z G_CSET_DIGITS));

          g_strv_builder_add (registers, name);
          p++;
        }
    }
  self->registers = g_strv_builder_end (registers);
}

void
lw_symbol_location_clear (LwSymbolLocation *self)
{
  g_clear_pointer (&self->registers, g_strfreev);
}

/* A scope is listed from the inside out. */
static char *
dup_entry (const char *listing, const char *name, guint n_hiding)
{
  g_auto (GStrv) entries = g_strsplit (listing, "\nSymbol ", -1);
  g_autofree char *start = g_strconcat (name, " is ", NULL);

  for (guint i = 0; entries[i] != NULL; i++)
    if (g_str_has_prefix (entries[i], start) && n_hiding-- == 0)
      return g_strdup (entries[i]);
  return g_strdup ("");
}

void
lw_gdb_find_location (LwJob *job,
                      const LwContext *context,
                      const char *name,
                      guint n_hiding,
                      guint64 pc,
                      LwSymbolLocation *location)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply =
      n_hiding == 0 ? lw_batch_add_console (batch, "info address %s", name)
                    : lw_batch_add_console (batch, "info scope *0x%" G_GINT64_MODIFIER "x", pc);
  const char *text = lw_batch_run_for (batch, reply, NULL) ? reply->console : "";
  g_autofree char *entry = n_hiding > 0 ? dup_entry (text, name, n_hiding) : NULL;

  lw_symbol_location_parse (location, entry != NULL ? entry : text, pc);
}

gboolean
lw_gdb_is_in_call (LwJob *job, const LwContext *context)
{
  for (int level = context->frame - 1; level >= 0; level--)
    {
      g_autoptr (GPtrArray) frames = lw_gdb_list_frames (job, &context->focus, level, 1, NULL);
      g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
      const LwMiReply *reply = lw_batch_add_console (batch, "info frame level %d", level);

      if (frames != NULL && frames->len > 0 &&
          g_strcmp0 (((LwFrame *) frames->pdata[0])->function, "<signal handler called>") == 0)
        return FALSE;
      if (!lw_batch_run_for (batch, reply, NULL) ||
          strstr (reply->console, " inlined into frame ") == NULL)
        return TRUE;
    }
  return FALSE;
}
