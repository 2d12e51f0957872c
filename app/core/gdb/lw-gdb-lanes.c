/* Questions that come up when the lanes of a warp are compared. */

#include "core/gdb/lw-gdb-lanes.h"

#include <string.h>

#include "core/gdb/lw-batch.h"

void
lw_binding_clear (LwBinding *self)
{
  g_clear_pointer (&self->type, g_free);
  g_clear_pointer (&self->storage, g_free);
}

/* Reads no value, so it also answers for a variable that has none yet. */
void
lw_gdb_find_binding (LwJob *job, const LwContext *context, const char *name, LwBinding *binding)
{
  static const char prefix[] = "type = ";
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *type = lw_batch_add_console (batch, "whatis %s", name);
  const LwMiReply *storage = lw_batch_add_console (batch, "info address %s", name);

  if (!lw_batch_run_for (batch, type, NULL) || !g_str_has_prefix (type->console, prefix))
    return;
  binding->type = g_strstrip (g_utf8_make_valid (type->console + strlen (prefix), -1));
  binding->storage = g_strdup (storage->error == NULL ? storage->console : "");
}
