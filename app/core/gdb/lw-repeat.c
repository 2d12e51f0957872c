#include "core/gdb/lw-repeat.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-backend-private.h"

#define CREATE "-var-create "
#define LIST_CHILDREN "-var-list-children --all-values \""
#define SET_VISUALIZER "-var-set-visualizer \""

/* Asked again, these change nothing, and mean the same whatever was asked before. */
static gboolean
is_repeatable (const char *command)
{
  static const char *const starts[] = {
    "-cuda-info-",          "-stack-list-",
    "-stack-info-",         "-data-read-memory ",
    "-data-list-register-", "-data-evaluate-expression ",
    "-thread-info",         CREATE,
    LIST_CHILDREN,
  };

  /* The debugger's own variables are assigned by reads. */
  if (strstr (command, "$_") != NULL && lw_text_matches (command, "\\$_(?!cuda_const_bank )"))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (starts); i++)
    if (g_str_has_prefix (command, starts[i]))
      return TRUE;
  return lw_text_matches (command,
                          "^-interpreter-exec console \"(with max-value-size 16 -- )?"
                          "(ptype|whatis|macro expand|info (address|args|frame|line|locals|"
                          "scope|symbol))\\b");
}

/* The variable object that follows @start in a @command, without its children's names; or NULL. */
static char *
dup_handle (const char *command, const char *start)
{
  return g_str_has_prefix (command, start)
             ? g_strndup (command + strlen (start), strcspn (command + strlen (start), " .\""))
             : NULL;
}

/* One new variable object is as good as another, since its reply has its name. */
char *
lw_repeat_dup_key (const LwBatch *batch)
{
  g_autofree char *handle = dup_handle (batch->commands->pdata[0], CREATE);
  g_autofree char *start = g_strconcat (CREATE, handle, NULL);
  g_autofree char *key = lw_batch_dup_key (batch);
  GString *text = g_string_new (key);

  g_string_replace (text, start, CREATE, 1);
  return g_string_free (text, FALSE);
}

char *
lw_repeat_dup_made_handle (const LwBatch *batch)
{
  return dup_handle (batch->commands->pdata[0], CREATE);
}

gboolean
lw_repeat_is_possible (const LwBatch *batch, GHashTable *raw)
{
  for (guint i = 0; i < batch->commands->len; i++)
    {
      const char *command = batch->commands->pdata[i];
      g_autofree char *listed = dup_handle (command, LIST_CHILDREN);
      char *changed = dup_handle (command, SET_VISUALIZER);

      if (changed != NULL)
        g_hash_table_add (raw, changed);
      if (!is_repeatable (command) || (i > 0 && g_str_has_prefix (command, CREATE)) ||
          (listed != NULL && g_hash_table_contains (raw, listed)))
        return FALSE;
    }
  return batch->kind == LW_BATCH_READS && batch->commands->len > 0;
}

static void
replace_address (GString *command, guint64 from, guint64 to)
{
  g_autofree char *old = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", from);
  g_autofree char *new = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", to);

  if (from != 0)
    g_string_replace (command, old, new, 0);
}

/* NULL if it is about a variable object that has not been made again. */
static char *
translate_command (LwTranslation *self, const char *command)
{
  g_autofree char *made = dup_handle (command, CREATE);
  g_autofree char *listed = dup_handle (command, LIST_CHILDREN);
  const char *old = made != NULL ? made : listed;
  GString *text;

  if (made != NULL)
    g_hash_table_insert (self->handles, g_strdup (made),
                         g_strdup_printf ("v%u", lw_backend_next_serial (self->backend)));
  if (old != NULL && !g_hash_table_contains (self->handles, old))
    return NULL;

  text = g_string_new (command);
  replace_address (text, self->from.pc, self->to.pc);
  if (old != NULL)
    {
      gssize at = made != NULL ? strlen (CREATE) : strlen (LIST_CHILDREN);

      g_string_insert (g_string_erase (text, at, (gssize) strlen (old)), at,
                       g_hash_table_lookup (self->handles, old));
    }
  return g_string_free (text, FALSE);
}

LwBatch *
lw_repeat_make_batch (const LwBatch *batch, LwTranslation *translation)
{
  g_autoptr (LwBatch) copy =
      lw_batch_new (NULL, batch->has_context ? &batch->context : NULL, LW_BATCH_READS);

  if (translation != NULL && lw_focus_equal (&copy->context.focus, &translation->from.thread))
    copy->context.focus = translation->to.thread;
  for (guint i = 0; i < batch->commands->len; i++)
    {
      g_autofree char *command = translation != NULL
                                     ? translate_command (translation, batch->commands->pdata[i])
                                     : g_strdup (batch->commands->pdata[i]);

      if (command == NULL)
        return NULL;
      lw_batch_add (copy, "%s", command);
    }
  return g_steal_pointer (&copy);
}
