#include "core/inferior/lw-services.h"

/* The cancelled jobs of a debugger need a few turns of the main loop to return. */
#define MAX_LAST_TURNS 100

G_DEFINE_FINAL_TYPE (LwServices, lw_services, G_TYPE_OBJECT)

LwServices *
lw_services_new (GSettings *settings)
{
  LwServices *self = g_object_new (LW_TYPE_SERVICES, NULL);

  self->settings = g_object_ref (settings);
  return self;
}

guint
lw_services_next_id (LwServices *self)
{
  return ++self->last_id;
}

static void
on_ended (LwServices *self, LwBackend *backend)
{
  g_ptr_array_remove_fast (self->ending, backend);
}

void
lw_services_retire (LwServices *self, LwBackend *backend)
{
  if (lw_backend_has_ended (backend))
    return;
  g_ptr_array_add (self->ending, g_object_ref (backend));
  g_signal_connect_object (backend, "ended", G_CALLBACK (on_ended), self, G_CONNECT_SWAPPED);
}

gboolean
lw_services_is_detaching (LwServices *self)
{
  for (guint i = 0; i < self->ending->len; i++)
    if (lw_backend_is_detaching (g_ptr_array_index (self->ending, i)))
      return TRUE;
  return FALSE;
}

void
lw_services_wait_for_debuggers (LwServices *self)
{
  lw_disassembler_finish (self->disassembler);
  while (self->ending->len > 0)
    g_main_context_iteration (NULL, TRUE);
  lw_vias_finish (self->vias);
  for (guint i = 0; i < MAX_LAST_TURNS && g_main_context_iteration (NULL, FALSE); i++)
    ;
}

static void
lw_services_finalize (GObject *object)
{
  LwServices *self = LW_SERVICES (object);

  g_object_unref (self->settings);
  g_object_unref (self->log);
  g_object_unref (self->vias);
  lw_source_map_free (self->source_map);
  g_object_unref (self->disassembler);
  g_clear_object (&self->type_views);
  g_clear_object (&self->signals);
  g_ptr_array_unref (self->ending);
  g_free (self->terminal);
  g_free (self->debugger_path);

  G_OBJECT_CLASS (lw_services_parent_class)->finalize (object);
}

static void
lw_services_class_init (LwServicesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_services_finalize;
}

static void
lw_services_init (LwServices *self)
{
  self->log = g_object_new (LW_TYPE_LOG, NULL);
  self->vias = lw_vias_new (self->log);
  self->source_map = lw_source_map_new ();
  self->disassembler = lw_disassembler_new ();
  self->ending = g_ptr_array_new_with_free_func (g_object_unref);
}
