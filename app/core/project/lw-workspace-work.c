/* Configuring, building and starting the selected configuration, one step after the other. */

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"
#include "core/checker/lw-checker.h"
#include "core/inferior/lw-addin.h"
#include "core/project/lw-plain-run.h"
#include "core/project/lw-workspace-private.h"

static gboolean build (LwWorkspace *self, LwWork work, GError **error);

/* NULL unless @launch, which may be NULL, depends on it. */
static LwBuildSystem *
get_build_system (LwWorkspace *self, const LwLaunch *launch)
{
  return self->project != NULL && (launch == NULL || launch->uses_build_system)
             ? lw_project_get_build_system (self->project)
             : NULL;
}

gboolean
lw_workspace_needs_configuring (LwWorkspace *self)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);
  LwBuildSystem *system = get_build_system (self, launch);

  return system != NULL && !lw_build_system_is_configured (system);
}

GStrv
lw_workspace_list_unapproved (LwWorkspace *self, LwWork work)
{
  g_autoptr (GPtrArray) commands = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GStrvBuilder) unapproved = g_strv_builder_new ();
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);
  LwBuildSystem *system = get_build_system (self, work != LW_WORK_CONFIGURE ? launch : NULL);

  if (system != NULL)
    g_ptr_array_add (commands, g_strdup (lw_build_system_get_program (system)));
  if (launch != NULL)
    lw_launch_list_commands (launch, work, commands);
  for (guint i = 0; i < commands->len; i++)
    if (!lw_workspace_is_approved (self, commands->pdata[i]))
      g_strv_builder_add (unapproved, commands->pdata[i]);
  return g_strv_builder_end (unapproved);
}

static gboolean
check_approved (LwWorkspace *self, LwWork work, GError **error)
{
  g_auto (GStrv) commands = lw_workspace_list_unapproved (self, work);

  return commands[0] == NULL || lw_fail (error, LW_ERROR_FAILED,
                                         _ ("The command “%s” comes from the project “%s”, and "
                                            "needs approval before it is run."),
                                         commands[0], lw_project_get_path (self->project));
}

/* Before each step, as the configuration may change during the one before. */
static gboolean
check (LwWorkspace *self, const LwLaunch *launch, LwWork work, GError **error)
{
  if (launch == NULL)
    return lw_workspace_fail_unconfigured (self, error);
  if (launch->obstacle == NULL)
    return check_approved (self, work, error);

  lw_workspace_show_status (self, launch->obstacle);
  lw_inferior_set_advice (lw_session_get_inferior (self->session), launch->obstacle, FALSE);
  return lw_fail (error, LW_ERROR_FAILED, "%s", launch->obstacle);
}

static gboolean
start (LwWorkspace *self, LwWork work, GError **error)
{
  LwInferior *inferior = lw_session_get_inferior (self->session);
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);

  if (!check (self, launch, work, error) || !lw_launch_read_environment_file (launch, error))
    return FALSE;

  lw_workspace_hand_over (self, launch, work == LW_WORK_START ? _ ("Starting…") : _ ("Ready"));
  if (work == LW_WORK_CHECK)
    return lw_checker_start (lw_inferior_get_checker (inferior), error);
  if (work == LW_WORK_RUN)
    return lw_plain_run_start (self->session, error);
  lw_inferior_start (inferior);
  return TRUE;
}

static void
log_targets (LwWorkspace *self)
{
  const GPtrArray *targets = lw_build_system_get_targets (get_build_system (self, NULL));
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < targets->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            ((LwBuildTarget *) targets->pdata[i])->name);
  if (targets->len > 0)
    lw_log_add (lw_session_get_log (self->session), LW_LOG_INFO, _ ("Executable targets: %s"),
                names->str);
}

static gboolean
follow_configure (LwWorkspace *self, const char *awaited, GError **error)
{
  if (!lw_build_system_is_configured (get_build_system (self, NULL)))
    return lw_fail (error, LW_ERROR_FAILED, _ ("%s has listed no targets. Output may say why."),
                    lw_build_system_get_name (get_build_system (self, NULL)));
  log_targets (self);
  if (self->work != LW_WORK_CONFIGURE)
    return build (self, self->work, error);
  if (lw_workspace_select (self, awaited, error))
    return TRUE;
  lw_workspace_select (self, NULL, NULL);
  return FALSE;
}

static char *
describe_success (LwWorkspace *self)
{
  double seconds = (double) (g_get_monotonic_time () - self->build_start) / G_USEC_PER_SEC;

  if (self->step == LW_WORK_CONFIGURE)
    return g_strdup_printf (_ ("The project was configured in %.1f s."), seconds);
  if (self->step == LW_WORK_CLEAN)
    return g_strdup (_ ("The build’s files were removed."));
  return g_strdup_printf (_ ("The build succeeded in %.1f s."), seconds);
}

/* A build configures the project again if its files have changed, and so may change the targets. */
static gboolean
follow_success (LwWorkspace *self, const char *awaited, GError **error)
{
  g_autofree char *success = describe_success (self);
  gboolean is_read =
      get_build_system (self, NULL) == NULL || lw_project_reload (self->project, error);

  lw_log_add (lw_session_get_log (self->session), LW_LOG_INFO, "%s", success);
  lw_workspace_show_status (self, success);
  if (!is_read)
    return FALSE;
  if (self->step == LW_WORK_CONFIGURE)
    return follow_configure (self, awaited, error);
  return !lw_work_starts (self->work) || start (self, self->work, error);
}

static void
on_built (const GError *failure, gpointer data)
{
  LwWorkspace *self = data;
  gboolean is_cancelled = g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  const LwBuildMessage *cause = lw_build_get_first_error (self->build);
  g_autofree char *awaited = g_steal_pointer (&self->awaited);
  g_autoptr (LwBuild) finished = NULL;
  g_autoptr (GError) error = NULL;

  if (failure != NULL && !is_cancelled)
    lw_inferior_report_problem_at (lw_session_get_inferior (self->session), cause->file,
                                   cause->line, failure->message);
  finished = g_steal_pointer (&self->build);

  if (is_cancelled)
    {
      lw_log_add (lw_session_get_log (self->session), LW_LOG_WARNING, "%s", failure->message);
      lw_workspace_show_status (self, failure->message);
    }
  else if (failure != NULL)
    lw_workspace_show_status (self, _ ("The build failed. Click an error in Output to go there."));
  else if (!follow_success (self, awaited, &error))
    lw_session_report_problem (self->session, "%s", error->message);
  lw_workspace_emit_changed (self);
}

/* The project's folder, on the machine that the selected configuration runs on. */
static char *
dup_base (LwWorkspace *self)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);
  LwVias *vias = lw_inferior_get_vias (lw_session_get_inferior (self->session));

  return lw_machine_dup_path (launch != NULL ? launch->target->machine
                                             : lw_vias_get_chosen_machine (vias),
                              lw_project_get_base (self->project));
}

/* Runs the command of self->step. @launch may be NULL. */
static gboolean
run (LwWorkspace *self, const LwLaunch *launch, const char *command, GError **error)
{
  LwLog *log = lw_session_get_log (self->session);
  const char *name = lw_member_get_string (lw_project_get_selected (self->project), "name");
  g_autofree char *base = dup_base (self);

  /* A restart ends the old run first: its program is about to be replaced. */
  if (lw_work_starts (self->work) && lw_workspace_is_debugging (self))
    lw_inferior_stop (lw_session_get_inferior (self->session));
  lw_log_begin (log, LW_LOG_BUILD);
  if (self->step == LW_WORK_CONFIGURE)
    {
      lw_workspace_show_status (self, _ ("Configuring…"));
      lw_log_add (log, LW_LOG_INFO, _ ("Configuring: %s"), command);
    }
  else
    {
      lw_workspace_show_status (self,
                                self->step == LW_WORK_CLEAN ? _ ("Cleaning…") : _ ("Building…"));
      lw_log_add (log, LW_LOG_INFO,
                  self->step == LW_WORK_CLEAN ? _ ("Cleaning %s: %s") : _ ("Building %s: %s"),
                  name != NULL ? name : lw_project_get_base (self->project), command);
    }

  self->build_start = g_get_monotonic_time ();
  self->build = lw_build_start (command, launch != NULL ? launch->build_folder : base,
                                launch != NULL ? launch->build_environment : NULL, log, on_built,
                                self, error);
  if (self->build == NULL)
    lw_workspace_show_status (self, _ ("The build could not be started."));
  lw_workspace_emit_changed (self);
  return self->build != NULL;
}

static gboolean
configure (LwWorkspace *self, LwWork work, GError **error)
{
  LwBuildSystem *system = get_build_system (self, NULL);
  g_autofree char *command = NULL;

  if (system == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The project has no CMakeLists.txt or meson.build."));
  if (!check_approved (self, work, error) ||
      (command = lw_build_system_prepare_configure (system, error)) == NULL)
    return FALSE;
  self->step = LW_WORK_CONFIGURE;
  self->work = work;
  return run (self, NULL, command, error);
}

/* A project of libraries alone has no configuration, and yet can be built. */
static char *
dup_command (LwWorkspace *self, const LwLaunch *launch, LwWork step, GError **error)
{
  const char *name = lw_member_get_string (lw_project_get_selected (self->project), "name");
  LwBuildSystem *system = get_build_system (self, NULL);
  const char *command;

  if (launch == NULL)
    return step == LW_WORK_CLEAN ? lw_build_system_dup_clean (system)
                                 : lw_build_system_dup_build (system, NULL);

  command = step == LW_WORK_CLEAN ? launch->clean.command : launch->build.command;
  if (command == NULL)
    lw_fail (
        error, LW_ERROR_FAILED,
        step == LW_WORK_CLEAN
            ? _ ("The configuration “%s” has no clean command. Set one in Build > Configurations.")
            : _ ("The configuration “%s” has no build command. Set one in Build > Configurations."),
        name);
  return g_strdup (command);
}

static char *
dup_rebuild_command (LwWorkspace *self, const LwLaunch *launch, GError **error)
{
  g_autofree char *clean = dup_command (self, launch, LW_WORK_CLEAN, error);
  g_autofree char *make = clean != NULL ? dup_command (self, launch, LW_WORK_BUILD, error) : NULL;

  return make != NULL ? g_strdup_printf ("(%s\n) && (%s\n)", clean, make) : NULL;
}

static gboolean
build (LwWorkspace *self, LwWork work, GError **error)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);
  gboolean builds_all =
      launch == NULL && !lw_work_starts (work) && get_build_system (self, NULL) != NULL;
  LwWork step = lw_work_starts (work) ? LW_WORK_BUILD : work;
  g_autofree char *command = NULL;

  if (builds_all ? !check_approved (self, work, error) : !check (self, launch, work, error))
    return FALSE;
  if (launch != NULL && launch->build.command == NULL && lw_work_starts (work))
    return start (self, work, error);

  command = step == LW_WORK_REBUILD ? dup_rebuild_command (self, launch, error)
                                    : dup_command (self, launch, step, error);
  self->step = step;
  self->work = work;
  return command != NULL && run (self, launch, command, error);
}

static void
on_connected (gpointer data)
{
  LwWorkspace *self = data;
  g_autoptr (GError) error = NULL;

  if (!lw_workspace_perform (self, self->work, &error))
    lw_session_report_problem (self->session, "%s", error->message);
}

static gboolean
connect_first (LwWorkspace *self, LwVia *via, LwWork work, GError **error)
{
  if (!check_approved (self, work, error))
    return FALSE;
  if (!lw_work_starts (work) && lw_workspace_is_debugging (self))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Stop debugging first: the configuration has to connect through “%s”."),
                    lw_via_get_command (via));
  self->work = work;
  lw_inferior_connect (lw_session_get_inferior (self->session), via, on_connected,
                       g_object_ref (self), g_object_unref);
  return TRUE;
}

gboolean
lw_workspace_perform (LwWorkspace *self, LwWork work, GError **error)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self);

  if (self->build == NULL && launch != NULL && !lw_machine_is_connected (launch->target->machine))
    return connect_first (self, launch->via, work, error);
  if (self->build == NULL)
    return work == LW_WORK_CONFIGURE || lw_workspace_needs_configuring (self)
               ? configure (self, work, error)
               : build (self, work, error);

  if (!lw_work_starts (work) || self->step == LW_WORK_CLEAN)
    return lw_fail (error, LW_ERROR_FAILED, _ ("A build is running. Wait for it, or cancel it."));
  if (!check_approved (self, work, error))
    return FALSE;
  self->work = work;
  return TRUE;
}

void
lw_workspace_select_later (LwWorkspace *self, const char *name)
{
  lw_text_set (&self->awaited, name);
}

gboolean
lw_workspace_is_building (LwWorkspace *self)
{
  return self->build != NULL;
}

gboolean
lw_workspace_will_start (LwWorkspace *self)
{
  return self->build != NULL && lw_work_starts (self->work);
}

void
lw_workspace_cancel_build (LwWorkspace *self)
{
  if (self->build != NULL)
    lw_build_cancel (self->build);
}
