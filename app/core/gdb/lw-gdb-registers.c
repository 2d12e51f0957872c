#include "core/gdb/lw-gdb-registers.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-batch.h"

/* A thread gets its registers in multiples of this. */
#define ALLOCATION_UNIT 8

static void
register_clear (gpointer data)
{
  LwRegisterValue *self = data;

  g_free (self->name);
  g_free (self->hex);
}

/* MI lists every register that a GPU could have, and reads those that the kernel lacks as 0. On the
 * host it lists each part of a register by another name. Only the console tells the real ones. */
static gboolean
is_wanted (const char *name, const LwFocus *focus, const char *general)
{
  g_autofree char *line = g_strdup_printf ("\n%s ", name);

  /* Every kernel has these, which the console of cuda-gdb 12.4 leaves out. */
  if (focus->on_device && lw_text_matches (name, "^(errorpc|P[0-6])$"))
    return TRUE;
  /* P7 is cuda-gdb 12.9's name for the constant PT. */
  if (focus->on_device)
    return strstr (general, line) != NULL && !g_str_has_suffix (name, "P7") &&
           (g_str_has_suffix (name, "pc") || g_ascii_isdigit (name[strspn (name, "URP")]));
  return strstr (general, line) != NULL || g_str_has_prefix (name, "xmm") ||
         (*name == 'v' && g_ascii_isdigit (name[1]));
}

/* A vector register comes as a union of all the ways to see it. NULL if it cannot be read. */
static char *
dup_hex (const char *text)
{
  const char *whole = strstr (text, "uint128 = ");

  if (whole != NULL)
    text = whole + strlen ("uint128 = ");
  return g_str_has_prefix (text, "0x") ? g_strndup (text, strspn (text, "0123456789abcdefx"))
                                       : NULL;
}

static void
add_values (GArray *registers, const LwMiValue *names, const LwMiReply *reply)
{
  const LwMiValue *values = lw_mi_get (reply->results, "register-values");

  for (guint i = 0; i < lw_mi_length (values); i++)
    {
      const LwMiValue *value = lw_mi_nth (values, i);
      const LwMiValue *name = lw_mi_nth (names, (guint) lw_mi_get_int (value, "number", -1));
      const char *text = lw_mi_get_string (value, "value");
      LwRegisterValue item;

      if (name == NULL || text == NULL)
        continue;
      /* A predicate is there even where cuda-gdb 12.4 cannot read it. */
      if (strstr (text, "<unavailable>") != NULL && *name->text != 'P')
        continue;
      item.name = g_strdup (name->text);
      item.hex = dup_hex (text);
      g_array_append_val (registers, item);
    }
}

/* Raw, for the leading zeros that tell a register's size. */
static const LwMiReply *
add_query (LwBatch *batch, const char *numbers)
{
  return lw_batch_add (batch, "-data-list-register-values r %s", numbers);
}

/* One register that cannot be read fails a command for all. */
static void
read_singly (LwJob *job,
             const LwContext *context,
             const LwMiValue *names,
             const char *numbers,
             GArray *registers)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  g_auto (GStrv) each = g_strsplit (numbers, " ", -1);

  for (guint i = 0; each[i] != NULL; i++)
    add_query (batch, each[i]);
  lw_batch_run (batch, NULL);

  for (guint i = 0; each[i] != NULL; i++)
    {
      const LwMiReply *reply = g_ptr_array_index (batch->replies, i);

      if (reply->error != NULL)
        {
          const LwMiValue *name = lw_mi_nth (names, (guint) g_ascii_strtoull (each[i], NULL, 10));
          LwRegisterValue unreadable = { g_strdup (name->text), NULL };

          g_array_append_val (registers, unreadable);
        }
      add_values (registers, names, reply);
    }
}

/* -1 unless it is one of R0 to R254. */
static int
get_number (const LwRegisterValue *item)
{
  guint64 number;

  return *item->name == 'R' &&
                 g_ascii_string_to_unsigned (item->name + 1, 10, 0, G_MAXUINT8, &number, NULL)
             ? (int) number
             : -1;
}

/* The console of cuda-gdb 12.4 lists the registers that the kernel lacks too. Only one that is not
 * 0 is sure to be real, along with those below it and the rest of its allocation unit. */
static void
drop_unproven (GArray *registers)
{
  int last = 0;

  for (guint i = 0; i < registers->len; i++)
    {
      const LwRegisterValue *item = &g_array_index (registers, LwRegisterValue, i);

      if (item->hex != NULL && g_ascii_strtoull (item->hex, NULL, 16) != 0)
        last = MAX (last, get_number (item));
    }

  for (guint i = registers->len; i > 0; i--)
    if (get_number (&g_array_index (registers, LwRegisterValue, i - 1)) / ALLOCATION_UNIT >
        last / ALLOCATION_UNIT)
      g_array_remove_index (registers, i - 1);
}

GArray *
lw_gdb_read_registers (LwJob *job, const LwFocus *focus, GError **error)
{
  const LwContext context = { *focus, 0 };
  g_autoptr (LwBatch) statistics = lw_batch_new (job, &context, LW_BATCH_READS);
  g_autoptr (LwBatch) batch = lw_batch_new (job, &context, LW_BATCH_READS);
  g_autoptr (GString) numbers = g_string_new (NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *general = NULL;
  const LwMiReply *listed = lw_batch_add (statistics, "-data-list-register-names");
  const LwMiReply *printed = lw_batch_add_console (statistics, "info registers");
  const LwMiValue *names;
  const LwMiReply *reply;
  GArray *registers;

  if (!lw_batch_run_for (statistics, listed, error))
    return NULL;

  general = g_strconcat ("\n", printed->console, NULL);
  names = lw_mi_get (listed->results, "register-names");
  for (guint i = 0; i < lw_mi_length (names); i++)
    {
      const char *name = lw_mi_nth (names, i)->text;

      /* To read a 64-bit variable, cuda-gdb makes up a register with the name of a real one. */
      if (name != NULL && *name != '\0' && is_wanted (name, focus, general) &&
          g_hash_table_add (seen, (gpointer) name))
        g_string_append_printf (numbers, numbers->len > 0 ? " %u" : "%u", i);
    }

  /* With no numbers, the debugger would answer for all. */
  if (numbers->len == 0)
    {
      if (lw_reply_check (printed, error))
        lw_fail (error, LW_ERROR_FAILED, _ ("The debugger lists no registers for this thread."));
      return NULL;
    }

  reply = add_query (batch, numbers->str);
  if (!lw_batch_run (batch, error))
    return NULL;

  registers = g_array_new (FALSE, FALSE, sizeof (LwRegisterValue));
  g_array_set_clear_func (registers, register_clear);
  if (reply->error != NULL)
    read_singly (job, &context, names, numbers->str, registers);
  else
    add_values (registers, names, reply);

  /* Those that know better begin with the PC. */
  if (focus->on_device && g_str_has_prefix (general, "\nR0 "))
    drop_unproven (registers);
  return registers;
}
