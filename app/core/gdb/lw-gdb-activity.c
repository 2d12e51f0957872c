#include "core/gdb/lw-gdb-activity.h"

#include "core/gdb/lw-backend-private.h"

static void
on_record (LwActivity *self, const LwMiRecord *record)
{
  const char *library = lw_mi_get_string (record->results, "target-name");

  if (record->kind != LW_MI_NOTIFY)
    return;

  self->has_greeted = TRUE;
  if (library != NULL && g_str_equal (record->text, "library-loaded"))
    {
      self->n_libraries++;
      g_free (self->last_library);
      self->last_library = g_filename_display_basename (library);
    }
}

LwActivity *
lw_activity_new (LwBackend *backend)
{
  LwActivity *self = g_new0 (LwActivity, 1);

  self->process = g_object_ref (G_OBJECT (lw_backend_get_process (backend)));
  g_signal_connect_swapped (self->process, "record", G_CALLBACK (on_record), self);
  return self;
}

void
lw_activity_free (LwActivity *self)
{
  g_signal_handlers_disconnect_by_data (self->process, self);
  g_object_unref (self->process);
  g_free (self->last_library);
  g_free (self);
}
