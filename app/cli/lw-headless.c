#include "cli/lw-headless.h"

#include <glib/gi18n.h>

#include "cli/lw-pty.h"

struct _LwHeadless
{
  LwScript parent_instance;

  LwWorkbench *workbench; /* NULL once it is closed */
  LwPty *pty;
  LwModel *shown[LW_N_TAB_GROUPS];
};

static void frontend_init (LwFrontendInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwHeadless,
                               lw_headless,
                               LW_TYPE_SCRIPT,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_FRONTEND, frontend_init))

static void
show_dock (LwFrontend *frontend, const char *id)
{
  LwHeadless *self = LW_HEADLESS (frontend);
  LwModel *model = lw_workbench_get_model (self->workbench, id);
  LwModel **shown;

  if (model == NULL)
    return;

  shown = &self->shown[lw_workbench_get_tab_group (id)];
  lw_model_hold (model);
  if (*shown != NULL)
    lw_model_release (*shown);
  *shown = model;
}

static gboolean
lw_headless_show (LwScript *script, const char *dock, GError **error)
{
  if (lw_workbench_get_model (LW_HEADLESS (script)->workbench, dock) == NULL &&
      !g_str_equal (dock, "terminal"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("Unknown dock “%s”, or one that needs the window."),
                    dock);

  show_dock (LW_FRONTEND (script), dock);
  lw_script_note_action (script);
  return TRUE;
}

static gboolean
run_command (LwFrontend *frontend, const char *name, const char *argument, GError **error)
{
  if (g_str_equal (name, "show"))
    return lw_headless_show (LW_SCRIPT (frontend), argument != NULL ? argument : "", error);
  return lw_fail (error, LW_ERROR_USAGE, _ ("Unknown action “%s”, or one that needs the window."),
                  name);
}

static void
frontend_init (LwFrontendInterface *iface)
{
  iface->show_dock = show_dock;
  iface->run_command = run_command;
}

static gboolean
lw_headless_is_closed (LwScript *script)
{
  return LW_HEADLESS (script)->workbench == NULL;
}

/* The file of the selected frame, if it is not on this machine. */
static const char *
find_missing_source (LwSession *session)
{
  const LwView *view = lw_session_get_shown_view (session);
  const char *file = view != NULL ? view->frame->file : NULL;
  g_autofree char *path = lw_source_map_resolve (lw_session_get_source_map (session), file);

  return path == NULL ? file : NULL;
}

static void
lw_headless_describe (LwScript *script, const char *dock, JsonBuilder *builder)
{
  LwHeadless *self = LW_HEADLESS (script);
  g_autofree char *text = NULL;

  if (g_str_equal (dock, "terminal"))
    {
      text = lw_pty_dup_text (self->pty);
      lw_json_add_string (builder, "text", text);
      lw_json_add_string (builder, "notice", NULL);
      return;
    }

  LW_SCRIPT_CLASS (lw_headless_parent_class)->describe (script, dock, builder);
  if (g_str_equal (dock, "status"))
    lw_json_add_string (builder, "missing",
                        find_missing_source (lw_workbench_get_session (self->workbench)));
}

static void
on_begun (LwHeadless *self, LwLogSection section)
{
  if (section == LW_LOG_RUN)
    lw_pty_clear (self->pty);
}

LwHeadless *
lw_headless_new (LwWorkbench *workbench, GError **error)
{
  LwSession *session = lw_workbench_get_session (workbench);
  LwPty *pty = lw_pty_new (error);
  LwHeadless *self;

  if (pty == NULL)
    return NULL;

  self = g_object_new (LW_TYPE_HEADLESS, NULL);
  self->workbench = workbench;
  self->pty = pty;
  lw_workbench_set_frontend (workbench, LW_FRONTEND (self));
  lw_session_set_terminal (session, lw_pty_get_device (pty));
  g_signal_connect_object (lw_session_get_log (session), "begun", G_CALLBACK (on_begun), self,
                           G_CONNECT_SWAPPED);
  show_dock (LW_FRONTEND (self), "locals");
  return self;
}

void
lw_headless_close (LwHeadless *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->shown); i++)
    g_clear_pointer (&self->shown[i], lw_model_release);
  self->workbench = NULL;
}

static void
lw_headless_finalize (GObject *object)
{
  lw_pty_free (LW_HEADLESS (object)->pty);

  G_OBJECT_CLASS (lw_headless_parent_class)->finalize (object);
}

static void
lw_headless_class_init (LwHeadlessClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_headless_finalize;
  LW_SCRIPT_CLASS (klass)->is_closed = lw_headless_is_closed;
  LW_SCRIPT_CLASS (klass)->show = lw_headless_show;
  LW_SCRIPT_CLASS (klass)->describe = lw_headless_describe;
}

static void
lw_headless_init (LwHeadless *self)
{
}
