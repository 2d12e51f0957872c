/* Opening a program, a dump or a project. */

#include <glib/gi18n.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/workbench/lw-workbench-private.h"
#include "core/workbench/lw-workbench-via.h"

typedef struct
{
  LwWorkbench *workbench;
  char *path;
  GStrv arguments;
} Opening;

void
lw_workbench_show_project (LwWorkbench *self, LwProject *project, LwLogLevel worst)
{
  if (LW_FRONTEND_GET_IFACE (self->frontend)->show_project != NULL)
    LW_FRONTEND_GET_IFACE (self->frontend)->show_project (self->frontend, project, worst);
}

static void
note_worst (LwLogLevel *worst, const LwLogEntry *entry)
{
  *worst = MAX (*worst, entry->level);
}

static void
report_failure (LwWorkbench *self, const char *path, const GError *error)
{
  if (!self->is_interactive)
    {
      lw_session_report_problem (self->session, "%s", error->message);
      return;
    }

  lw_log_add (lw_session_get_log (self->session), LW_LOG_ERROR, "%s", error->message);
  LW_FRONTEND_GET_IFACE (self->frontend)->ask_about_failure (self->frontend, path, error);
}

/* A project that has configurations of its own is asked about once, and can then do without. */
static gboolean
should_ask_to_configure (LwWorkbench *self, LwProject *project)
{
  g_auto (GStrv) unapproved = lw_workspace_list_unapproved (self->workspace, LW_WORK_CONFIGURE);
  JsonObject *state = lw_project_state_get_root (lw_project_get_state (project));

  return unapproved[0] != NULL &&
         (lw_workspace_needs_configuring (self->workspace) ||
          (lw_project_is_imported (project) && lw_member_get (state, "layout") == NULL));
}

static void
open_path (LwWorkbench *self, const char *path, char **arguments)
{
  LwLog *log = lw_session_get_log (self->session);
  LwLogLevel worst = LW_LOG_INFO;
  gulong listener = g_signal_connect_swapped (log, "added", G_CALLBACK (note_worst), &worst);
  g_autoptr (GError) error = NULL;
  LwProject *project;

  lw_workspace_open (self->workspace, path, arguments, &error);
  g_signal_handler_disconnect (log, listener);
  project = lw_workspace_get_project (self->workspace);
  if (error != NULL)
    report_failure (self, path, error);
  if (error != NULL || project == NULL)
    return;

  lw_workbench_show_project (self, project, worst);
  if (self->is_interactive && should_ask_to_configure (self, project))
    LW_FRONTEND_GET_IFACE (self->frontend)->ask_approval (self->frontend, LW_WORK_CONFIGURE);
  if (lw_project_get_selected (project) != NULL || lw_project_get_build_system (project) != NULL)
    return;
  if (self->is_interactive)
    lw_workbench_run (self, "configurations", NULL, NULL);
  else
    lw_session_report_problem (self->session,
                               _ ("“%s” has no configuration: no %s, CMakeLists.txt or "
                                  "meson.build, and nothing usable in .vscode/launch.json."),
                               lw_project_get_path (project), LW_PROJECT_FILE_NAME);
}

static void
open_if_settled (gboolean is_settled, gpointer data)
{
  Opening *opening = data;

  if (is_settled)
    open_path (opening->workbench, opening->path, opening->arguments);
  g_strfreev (opening->arguments);
  g_free (opening->path);
  g_free (opening);
}

/* A source file in the project's folder does not replace the project. */
static gboolean
show_own_source (LwWorkbench *self, const char *path)
{
  LwProject *project = lw_workspace_get_project (self->workspace);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *inside = project != NULL && lw_project_get_file (project) != NULL
                                ? g_strconcat (lw_project_get_base (project), "/", NULL)
                                : NULL;

  if (inside == NULL || !g_str_has_prefix (absolute, inside) ||
      !lw_text_matches (absolute, "\\.(cu|c|cc|cpp|cxx)\\z") ||
      !lw_file_test (absolute, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  lw_project_set_current_file (project, absolute);
  lw_session_reveal (self->session, absolute, 1);
  return TRUE;
}

/* Unsaved edits are settled first, as they decide which lines the old project's breakpoints are
 * saved with. */
void
lw_workbench_open_path (LwWorkbench *self, const char *written, char **arguments)
{
  g_autofree char *path = lw_workbench_locate (self, written);
  Opening *opening;

  if (show_own_source (self, path) || lw_workbench_open_if_dumps (self, path, arguments, FALSE))
    return;
  opening = g_new (Opening, 1);
  *opening = (Opening){ self, g_strdup (path), g_strdupv (arguments) };
  LW_FRONTEND_GET_IFACE (self->frontend)
      ->settle_edits (self->frontend, TRUE, open_if_settled, opening);
}

/* @others may be NULL. */
static void
open_dump (LwWorkbench *self, const char *written, char **others)
{
  g_autofree char *path = lw_workbench_locate (self, written);
  g_autoptr (LwTarget) dump = lw_target_new (LW_TARGET_DUMP, path);
  g_autoptr (GError) error = NULL;

  if (lw_workbench_open_if_dumps (self, path, others, TRUE))
    return;
  lw_target_complete_dump (dump, others, NULL);
  if (lw_target_check (dump, &error))
    lw_workbench_open_path (self, dump->path, others);
  else if (lw_workspace_get_project (self->workspace) != NULL)
    report_failure (self, path, error);
  else
    lw_inferior_open (lw_workbench_get_inferior (self), dump);
}

void
lw_workbench_open_dump (LwWorkbench *self, const char *path)
{
  open_dump (self, path, NULL);
}

static void
open_cores (LwWorkbench *self, const LwOptions *options)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) files = NULL;

  g_strv_builder_addv (builder, (const char **) options->cores);
  if (options->command != NULL)
    g_strv_builder_add (builder, options->command[0]);
  files = g_strv_builder_end (builder);
  open_dump (self, files[0], files);
}

static void
open_remote (LwWorkbench *self, const LwOptions *options)
{
  g_autofree char *program =
      options->command != NULL ? lw_workbench_locate (self, options->command[0]) : NULL;
  g_autoptr (LwTarget) target = lw_target_new_remote (options->remote, program);

  g_set_object (&target->machine, lw_workbench_get_machine (self));
  lw_inferior_open (lw_workbench_get_inferior (self), target);
}

static void
open_target (LwWorkbench *self, const LwOptions *options)
{
  g_autoptr (GError) error = NULL;

  if (options->demo)
    lw_workbench_run (self, "demo", NULL, &error);
  else if (options->attach != NULL)
    lw_workbench_run (self, "attach", options->attach, &error);
  else if (options->remote != NULL)
    open_remote (self, options);
  else if (options->cores != NULL)
    open_cores (self, options);
  else if (options->command != NULL)
    lw_workbench_open_path (self, options->command[0], options->command + 1);

  if (error != NULL)
    lw_session_report_problem (self->session, "%s", error->message);
}

typedef struct
{
  LwWorkbench *workbench;
  const LwOptions *options;
} Start;

/* A folder for sources may be of either machine. */
static void
on_connected (gpointer data)
{
  const Start *start = data;
  LwWorkbench *self = start->workbench;

  for (char **folder = start->options->source_dirs; folder != NULL && *folder != NULL; folder++)
    {
      g_autofree char *far = lw_machine_resolve_path (lw_workbench_get_machine (self), *folder);

      lw_source_map_add_folder (lw_session_get_source_map (self->session), far);
    }
  open_target (self, start->options);
}

void
lw_workbench_open_options (LwWorkbench *self, const LwOptions *options)
{
  LwInferior *inferior = lw_workbench_get_inferior (self);
  LwVias *vias = lw_inferior_get_vias (inferior);

  lw_workspace_set_launcher (self->workspace, options->launcher, options->ranks);
  lw_vias_choose (vias, options->via);
  if (options->via == NULL)
    open_target (self, options);
  else
    lw_inferior_connect (inferior, lw_vias_get_chosen (vias), on_connected,
                         g_memdup2 (&(Start){ self, options }, sizeof (Start)), g_free);
}
