/* What the workbench's commands ask of the window. */

#include "core/project/lw-template.h"
#include "shell/window/lw-commands.h"
#include "shell/window/lw-questions.h"
#include "shell/window/lw-unsaved.h"
#include "shell/window/lw-window-private.h"

static void
show_dock (LwFrontend *frontend, const char *id)
{
  lw_window_show_panel (LW_WINDOW (frontend), id);
}

static gboolean
run_command (LwFrontend *frontend, const char *name, const char *argument, GError **error)
{
  return lw_commands_run (LW_WINDOW (frontend), name, argument, error);
}

static void
settle_edits (LwFrontend *frontend, gboolean may_discard, LwDoneFunc done, gpointer data)
{
  (may_discard ? lw_unsaved_confirm : lw_unsaved_save_all) (LW_WINDOW (frontend), done, data);
}

/* With no program to ask yet, a likely file gives somewhere to click a breakpoint, and else
 * the list of files does. */
static void
show_some_source (LwWindow *window, LwProject *project)
{
  static const char *const names[] = { LW_TEMPLATE_SOURCE, "src/main.cu", "kernel.cu", "main.cpp",
                                       "src/main.cpp" };
  LwDocuments *documents = lw_window_get_documents (window);

  for (guint i = 0; i < G_N_ELEMENTS (names) && lw_documents_get_active (documents) == NULL; i++)
    {
      g_autofree char *path = g_build_filename (lw_project_get_base (project), names[i], NULL);

      if (lw_file_test (path, G_FILE_TEST_IS_REGULAR))
        lw_documents_open (documents, path, 0);
    }
  if (lw_documents_get_active (documents) == NULL)
    lw_window_show_panel (window, "files");
}

static void
show_project (LwFrontend *frontend, LwProject *project, LwLogLevel worst)
{
  LwWindow *self = LW_WINDOW (frontend);
  JsonObject *state = lw_project_state_get_root (lw_project_get_state (project));

  if (lw_project_get_file (project) != NULL &&
      lw_session_get_state (self->session) != LW_STATE_RUNNING)
    show_some_source (self, project);
  /* A file that was set aside is news at any time; what an import left out, only the first. */
  if (worst == LW_LOG_ERROR || (worst == LW_LOG_WARNING && lw_member_get (state, "layout") == NULL))
    lw_window_show_panel (self, "output");
  /* A dialog follows, and must come up over the window. */
  if (lw_project_get_selected (project) == NULL)
    gtk_window_present (GTK_WINDOW (self));
}

static const char *
get_current_file (LwFrontend *frontend)
{
  LwSourcePanel *panel = lw_documents_get_active (lw_window_get_documents (LW_WINDOW (frontend)));

  return panel != NULL ? lw_source_panel_get_path (panel) : NULL;
}

static void
on_approved (LwWindow *self, LwWork work)
{
  lw_workbench_perform_work (self->workbench, work);
}

static void
ask_approval (LwFrontend *frontend, LwWork work)
{
  LwWindow *self = LW_WINDOW (frontend);

  lw_ask_approval (self, lw_window_get_workspace (self), work, on_approved);
}

static void
reopen (LwWindow *self, const char *path, char **arguments)
{
  lw_workbench_open_path (self->workbench, path, arguments);
}

static void
ask_about_failure (LwFrontend *frontend, const char *path, const GError *error)
{
  LwWindow *self = LW_WINDOW (frontend);
  g_autoptr (LwProject) project = lw_project_new (path, lw_session_get_log (self->session));
  const char *file = lw_project_get_file (project);

  if (g_error_matches (error, LW_ERROR, LW_ERROR_SYNTAX) &&
      g_str_has_suffix (file, "/" LW_PROJECT_FILE_NAME) && !lw_project_is_imported (project))
    lw_ask_about_damage (self, file, error->message, reopen);
  else
    lw_tell_open_failed (self, error->message);
}

void
lw_window_frontend_init (LwFrontendInterface *iface)
{
  iface->show_dock = show_dock;
  iface->run_command = run_command;
  iface->settle_edits = settle_edits;
  iface->show_project = show_project;
  iface->get_current_file = get_current_file;
  iface->ask_approval = ask_approval;
  iface->ask_about_failure = ask_about_failure;
}
