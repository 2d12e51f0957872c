/* Questions that come up when the lanes of a warp are compared. */

#include "core/gdb/lw-gdb-lanes.h"

#include <string.h>

#include "core/gdb/lw-batch.h"

void
lw_name_binding_clear (LwNameBinding *self)
{
  g_clear_pointer (&self->type, g_free);
  g_clear_pointer (&self->storage, g_free);
}

/* cuda-gdb 13.0 has one name for all registers, so their locations do not tell two variables apart.
 * But locals are listed from the innermost scope outwards, and what follows a variable in that list
 * is the same wherever it is in scope. */
static char *
spell_storage (const char *name, const LwMiReply *location, const LwMiReply *locals)
{
  const LwMiValue *list = lw_mi_get (locals->results, "variables");
  GString *storage = g_string_new (location->error == NULL ? location->console : NULL);
  gboolean is_found = FALSE;

  for (guint i = 0; i < lw_mi_length (list); i++)
    {
      const char *local = lw_mi_get_string (lw_mi_nth (list, i), "name");

      is_found |= g_strcmp0 (local, name) == 0;
      if (is_found && local != NULL)
        g_string_append_printf (storage, " %s", local);
    }
  return g_string_free (storage, FALSE);
}

static guint
count_locals (const char *name, const LwMiReply *locals)
{
  const LwMiValue *list = lw_mi_get (locals->results, "variables");
  guint count = 0;

  for (guint i = 0; i < lw_mi_length (list); i++)
    count += g_strcmp0 (lw_mi_get_string (lw_mi_nth (list, i), "name"), name) == 0;
  return count;
}

void
lw_gdb_find_binding (LwJob *job, const LwContext *context, const char *name, LwNameBinding *binding)
{
  static const char prefix[] = "type = ";
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *locals =
      lw_batch_add (batch, "-stack-list-variables --no-frame-filters --no-values");
  const LwMiReply *type = lw_batch_add_console (batch, "whatis %s", name);
  const LwMiReply *location = lw_batch_add_console (batch, "info address %s", name);

  if (!lw_batch_run_for (batch, type, NULL) || !g_str_has_prefix (type->console, prefix))
    return;
  binding->type = g_strstrip (g_utf8_make_valid (type->console + strlen (prefix), -1));
  binding->storage = spell_storage (name, location, locals);
  binding->n_locals = count_locals (name, locals);
}
