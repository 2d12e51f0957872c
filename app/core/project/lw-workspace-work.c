/* Building and starting the selected configuration. */

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/checker/lw-checker.h"
#include "core/project/lw-workspace-private.h"

static void
add_unless_approved (GStrvBuilder *commands, LwWorkspace *self, const char *command)
{
  if (!lw_project_is_approved (self->project, command))
    g_strv_builder_add (commands, command);
}

GStrv
lw_workspace_list_unapproved (LwWorkspace *self, LwWork work)
{
  g_autoptr (GStrvBuilder) commands = g_strv_builder_new ();
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);
  g_autofree char *debugger = NULL;

  if (launch != NULL)
    add_unless_approved (commands, self, launch->build);
  if (launch != NULL && work != LW_WORK_BUILD)
    {
      debugger = lw_launch_dup_debugger_command (launch);
      add_unless_approved (commands, self, launch->target->server_command);
      add_unless_approved (commands, self, debugger);
    }
  return g_strv_builder_end (commands);
}

/* Before the start as well as before the build, during which the configuration may change. */
static gboolean
check (LwWorkspace *self, const LwLaunch *launch, LwWork work, GError **error)
{
  g_auto (GStrv) commands = lw_workspace_list_unapproved (self, work);

  if (launch == NULL)
    return lw_workspace_fail_unconfigured (self, error);
  if (commands[0] != NULL)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The command “%s” comes from the project “%s”, and needs approval before it is run."),
        commands[0], lw_project_get_path (self->project));
  return TRUE;
}

static gboolean
start (LwWorkspace *self, LwWork work, GError **error)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);

  if (!check (self, launch, work, error) || !lw_launch_read_environment_file (launch, error))
    return FALSE;
  if (work == LW_WORK_CHECK)
    {
      lw_workspace_hand_over (self, launch, _ ("Ready"));
      return lw_checker_start (lw_inferior_get_checker (lw_session_get_inferior (self->session)),
                               error);
    }
  lw_workspace_hand_over (self, launch, _ ("Starting…"));
  lw_inferior_start (lw_session_get_inferior (self->session));
  return TRUE;
}

/* The status bar is the run's while there is one. */
static void
show_status (LwWorkspace *self, const char *message)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);

  if (launch != NULL && !lw_workspace_is_debugging (self))
    lw_workspace_hand_over (self, launch, message);
}

static void
on_built (const GError *failure, gpointer data)
{
  LwWorkspace *self = data;
  LwLog *log = lw_session_get_log (self->session);
  double seconds = (double) (g_get_monotonic_time () - self->build_start) / G_USEC_PER_SEC;
  g_autofree char *success = g_strdup_printf (_ ("The build succeeded in %.1f s."), seconds);
  gboolean is_cancelled = g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  const LwBuildMessage *cause = lw_build_get_first_error (self->build);
  g_autoptr (LwBuild) finished = NULL;
  g_autoptr (GError) error = NULL;

  if (failure != NULL && !is_cancelled)
    lw_inferior_report_problem_at (lw_session_get_inferior (self->session), cause->file,
                                   cause->line, failure->message);
  finished = g_steal_pointer (&self->build);

  if (failure == NULL)
    {
      lw_log_add (log, LW_LOG_INFO, "%s", success);
      show_status (self, success);
      if (self->work != LW_WORK_BUILD && !start (self, self->work, &error))
        lw_session_report_problem (self->session, "%s", error->message);
    }
  else if (is_cancelled)
    {
      lw_log_add (log, LW_LOG_WARNING, "%s", failure->message);
      show_status (self, failure->message);
    }
  else
    show_status (self, _ ("The build failed. Click an error in Output to go there."));
  lw_workspace_emit_changed (self);
}

static gboolean
build (LwWorkspace *self, LwLaunch *launch, LwWork work, GError **error)
{
  LwLog *log = lw_session_get_log (self->session);
  const char *name = lw_member_get_string (lw_project_get_selected (self->project), "name");

  if (launch->build == NULL)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The configuration “%s” has no build command. Set one in Build > Configurations."),
        name);

  /* A restart ends the old run first: its program is about to be replaced. */
  if (work != LW_WORK_BUILD || !lw_workspace_is_debugging (self))
    lw_workspace_hand_over (self, launch, _ ("Building…"));
  lw_log_begin (log, LW_LOG_BUILD);
  lw_log_add (log, LW_LOG_INFO, _ ("Building %s: %s"), name, launch->build);
  self->work = work;
  self->build_start = g_get_monotonic_time ();
  self->build = lw_build_start (launch->build, lw_project_get_base (self->project), log, on_built,
                                self, error);
  if (self->build == NULL)
    show_status (self, _ ("The build could not be started."));
  lw_workspace_emit_changed (self);
  return self->build != NULL;
}

gboolean
lw_workspace_perform (LwWorkspace *self, LwWork work, GError **error)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);

  if (!check (self, launch, work, error))
    return FALSE;

  if (self->build != NULL)
    self->work = work != LW_WORK_BUILD ? work : self->work;
  else if (work != LW_WORK_BUILD && launch->build == NULL)
    return start (self, work, error);
  else
    return build (self, launch, work, error);
  return TRUE;
}

gboolean
lw_workspace_is_building (LwWorkspace *self)
{
  return self->build != NULL;
}

gboolean
lw_workspace_will_start (LwWorkspace *self)
{
  return self->build != NULL && self->work != LW_WORK_BUILD;
}

void
lw_workspace_cancel_build (LwWorkspace *self)
{
  if (self->build != NULL)
    lw_build_cancel (self->build);
}
