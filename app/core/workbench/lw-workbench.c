#include "core/workbench/lw-workbench-private.h"

#include "core/checker/lw-checker.h"

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LwWorkbench, lw_workbench, G_TYPE_OBJECT)

static void
emit_changed (LwWorkbench *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
on_project_entered (LwWorkbench *self)
{
  lw_checker_clear (lw_inferior_get_checker (lw_workbench_get_inferior (self)));
}

LwWorkbench *
lw_workbench_new (const LwOptions *options, GSettings *settings)
{
  LwWorkbench *self = g_object_new (LW_TYPE_WORKBENCH, NULL);

  self->is_interactive = lw_options_are_interactive (options);
  self->session = lw_session_new (settings);
  self->workspace = lw_workspace_new (self->session, self->is_interactive);
  g_signal_connect_object (self->session, "changed-for-long", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->workspace, "changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->workspace, "entered", G_CALLBACK (on_project_entered), self,
                           G_CONNECT_SWAPPED);

  lw_workbench_start_recording (self);
  lw_session_set_debugger (self->session, options->debugger);
  for (guint i = 0; options->source_dirs != NULL && options->source_dirs[i] != NULL; i++)
    lw_source_map_add_folder (lw_session_get_source_map (self->session), options->source_dirs[i]);
  return self;
}

void
lw_workbench_set_frontend (LwWorkbench *self, LwFrontend *frontend)
{
  self->frontend = frontend;
}

LwSession *
lw_workbench_get_session (LwWorkbench *self)
{
  return self->session;
}

LwInferior *
lw_workbench_get_inferior (LwWorkbench *self)
{
  return lw_session_get_inferior (self->session);
}

LwWorkspace *
lw_workbench_get_workspace (LwWorkbench *self)
{
  return self->workspace;
}

gboolean
lw_workbench_is_interactive (LwWorkbench *self)
{
  return self->is_interactive;
}

LwWorkbench *
lw_workbench_hold (LwWorkbench *self)
{
  self->holds++;
  return g_object_ref (self);
}

void
lw_workbench_release (LwWorkbench *self)
{
  self->holds--;
  g_object_unref (self);
}

gboolean
lw_workbench_is_held (LwWorkbench *self)
{
  return self->holds > 0;
}

void
lw_workbench_close (LwWorkbench *self)
{
  self->frontend = NULL;
  lw_workbench_end_demo (self);
  lw_workbench_close_dumps (self);
  g_signal_handlers_disconnect_by_data (self->session, self);
  g_object_run_dispose (G_OBJECT (self->workspace));
  lw_session_close (self->session);
}

void
lw_workbench_finish (LwWorkbench *self)
{
  lw_workbench_close (self);
  while (lw_workbench_is_held (self))
    g_main_context_iteration (NULL, TRUE);
  g_clear_pointer (&self->dumps, lw_open_dumps_free);
  lw_session_wait_for_debuggers (self->session);
}

static void
lw_workbench_finalize (GObject *object)
{
  LwWorkbench *self = LW_WORKBENCH (object);

  g_hash_table_unref (self->models);
  g_object_unref (self->lane_recorder);
  g_object_unref (self->workspace);
  g_object_unref (self->session);

  G_OBJECT_CLASS (lw_workbench_parent_class)->finalize (object);
}

static void
lw_workbench_class_init (LwWorkbenchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_workbench_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_workbench_init (LwWorkbench *self)
{
  self->models = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
}
