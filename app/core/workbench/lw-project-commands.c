/* Making, configuring and building a project, and all that comes between F5 and the debugger. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-words.h"
#include "core/project/lw-plain-run.h"
#include "core/project/lw-template.h"
#include "core/system/lw-python.h"
#include "core/workbench/lw-workbench-private.h"

/* Work on its way through the questions that it needs. */
typedef struct
{
  LwWorkbench *workbench;
  LwWork work;
} Request;

static LwProject *
get_project (LwWorkbench *self)
{
  return lw_workspace_get_project (self->workspace);
}

static Request *
request_new (LwWorkbench *workbench, LwWork work)
{
  return g_memdup2 (&(Request){ workbench, work }, sizeof (Request));
}

void
lw_workbench_perform_work (LwWorkbench *self, LwWork work)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) unapproved = NULL;

  if (lw_workspace_reload (self->workspace, &error))
    unapproved = lw_workspace_list_unapproved (self->workspace, work);

  if (unapproved != NULL && unapproved[0] != NULL && self->is_interactive)
    LW_FRONTEND_GET_IFACE (self->frontend)->ask_approval (self->frontend, work);
  else if (error != NULL || !lw_workspace_perform (self->workspace, work, &error))
    lw_session_report_problem (self->session, "%s", error->message);
}

static void
perform_if_answered (gboolean is_answered, gpointer data)
{
  g_autofree Request *request = data;

  if (is_answered)
    lw_workbench_perform_work (request->workbench, request->work);
}

static void
ask_if_saved (gboolean is_saved, gpointer data)
{
  const Request *request = data;
  LwWorkbench *self = request->workbench;
  g_autoptr (LwLaunch) launch = NULL;

  if (is_saved && self->is_interactive && request->work != LW_WORK_CONFIGURE &&
      lw_workspace_reload (self->workspace, NULL))
    launch = lw_workspace_dup_launch (self->workspace);

  if (launch != NULL && json_object_get_size (launch->questions) > 0)
    g_signal_emit_by_name (self->frontend, "ask-inputs", launch->questions, perform_if_answered,
                           data);
  else
    perform_if_answered (is_saved, data);
}

/* During a run the editor shows wherever the program has stopped, so a restart keeps its file. */
static void
follow_editor (LwWorkbench *self)
{
  LwFrontendInterface *iface = LW_FRONTEND_GET_IFACE (self->frontend);
  const char *path =
      iface->get_current_file != NULL ? iface->get_current_file (self->frontend) : NULL;

  if (path != NULL && get_project (self) != NULL &&
      lw_inferior_get_backend (lw_workbench_get_inferior (self)) == NULL)
    lw_project_set_current_file (get_project (self), path);
}

void
lw_workbench_begin_work (LwWorkbench *self, LwWork work)
{
  g_autoptr (LwLaunch) launch = NULL;

  follow_editor (self);
  launch = lw_workspace_dup_launch (self->workspace);
  if (!lw_work_starts (work) || launch == NULL || launch->build.command != NULL ||
      lw_python_is_target (launch->target))
    LW_FRONTEND_GET_IFACE (self->frontend)
        ->settle_edits (self->frontend, FALSE, ask_if_saved, request_new (self, work));
  else
    ask_if_saved (TRUE, request_new (self, work));
}

void
lw_workbench_start (LwWorkbench *self)
{
  if (lw_workspace_owns_target (self->workspace))
    lw_workbench_begin_work (self, LW_WORK_START);
  else
    lw_inferior_start (lw_workbench_get_inferior (self));
}

static gboolean
is_building (LwWorkbench *workbench)
{
  return lw_workspace_is_building (workbench->workspace);
}

static gboolean
can_build (LwWorkbench *workbench)
{
  return get_project (workbench) != NULL && !is_building (workbench);
}

static gboolean
can_configure (LwWorkbench *workbench)
{
  return can_build (workbench) && lw_project_get_build_system (get_project (workbench)) != NULL;
}

static gboolean
can_run (LwWorkbench *workbench)
{
  const LwTarget *target = lw_session_get_target (workbench->session);
  LwState state = lw_session_get_state (workbench->session);

  return target != NULL && target->kind == LW_TARGET_PROGRAM && state != LW_STATE_RUNNING &&
         state != LW_STATE_STOPPED;
}

static gboolean
begin (LwWorkbench *workbench, LwWork work)
{
  lw_workbench_begin_work (workbench, work);
  return TRUE;
}

static gboolean
configure (LwWorkbench *workbench, const char *argument, GError **error)
{
  return begin (workbench, LW_WORK_CONFIGURE);
}

static gboolean
build (LwWorkbench *workbench, const char *argument, GError **error)
{
  return begin (workbench, LW_WORK_BUILD);
}

static gboolean
rebuild (LwWorkbench *workbench, const char *argument, GError **error)
{
  return begin (workbench, LW_WORK_REBUILD);
}

static gboolean
clean (LwWorkbench *workbench, const char *argument, GError **error)
{
  return begin (workbench, LW_WORK_CLEAN);
}

static gboolean
run (LwWorkbench *workbench, const char *argument, GError **error)
{
  if (lw_workspace_owns_target (workbench->workspace))
    return begin (workbench, LW_WORK_RUN);
  return lw_plain_run_start (workbench->session, error);
}

static gboolean
cancel_build (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_workspace_cancel_build (workbench->workspace);
  return TRUE;
}

/* As after the question that a user gets on opening. */
static gboolean
configure_if_approved (LwWorkbench *workbench)
{
  g_auto (GStrv) unapproved =
      lw_workspace_list_unapproved (workbench->workspace, LW_WORK_CONFIGURE);

  if (unapproved[0] == NULL && !is_building (workbench) &&
      lw_workspace_needs_configuring (workbench->workspace))
    lw_workbench_perform_work (workbench, LW_WORK_CONFIGURE);
  return TRUE;
}

/* How a script says yes: by naming the very command. */
static gboolean
approve (LwWorkbench *workbench, const char *command, GError **error)
{
  if (!lw_workspace_reload (workbench->workspace, error))
    return FALSE;
  lw_project_approve (get_project (workbench), command);
  return configure_if_approved (workbench);
}

static gboolean
approve_all (LwWorkbench *workbench, const char *argument, GError **error)
{
  if (!lw_workspace_reload (workbench->workspace, error))
    return FALSE;
  lw_project_approve_all (get_project (workbench));
  return configure_if_approved (workbench);
}

/* A name that is not known may be that of a target which has not been listed yet. */
static gboolean
select_configuration (LwWorkbench *workbench, const char *name, GError **error)
{
  LwProject *project = get_project (workbench);

  if (!can_configure (workbench) ||
      lw_build_system_is_configured (lw_project_get_build_system (project)) ||
      lw_configurations_find (lw_project_get_configurations (project), name) != NULL)
    return lw_workspace_select (workbench->workspace, name, error);

  lw_workspace_select_later (workbench->workspace, name);
  return begin (workbench, LW_WORK_CONFIGURE);
}

static gboolean
select_preset (LwWorkbench *workbench, const char *name, GError **error)
{
  return lw_workspace_select_preset (workbench->workspace, name, error) &&
         configure_if_approved (workbench);
}

/* "ID VALUE" */
static gboolean
answer (LwWorkbench *workbench, const char *argument, GError **error)
{
  gsize length = strcspn (argument, " ");
  g_autofree char *id = g_strndup (argument, length);

  if (length == 0)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“input” takes an id and a value."));
  if (!lw_workspace_reload (workbench->workspace, error))
    return FALSE;
  json_object_set_string_member (lw_project_get_answers (get_project (workbench)), id,
                                 argument + length + (argument[length] != '\0'));
  return TRUE;
}

static gboolean
create_project (LwWorkbench *workbench, const char *path, GError **error)
{
  g_autofree char *bytes = lw_bytes_from_text (path);
  g_autofree char *folder = g_canonicalize_filename (bytes, NULL);

  if (!lw_template_write (folder, lw_session_get_log (workbench->session), error) ||
      !lw_workspace_open (workbench->workspace, folder, NULL, error))
    return FALSE;

  /* These commands are Lanewise's own. */
  lw_project_approve_new (get_project (workbench), NULL);
  lw_workbench_show_project (workbench, get_project (workbench), LW_LOG_INFO);
  return TRUE;
}

const LwCommand lw_project_commands[] = {
  { "configure", configure, can_configure },
  { "build", build, can_build },
  { "rebuild", rebuild, can_build },
  { "clean", clean, can_build },
  { "cancel-build", cancel_build, is_building },
  { "start-without-debugging", run, can_run },
  { "approve", approve, .takes_argument = TRUE },
  { "approve-all", approve_all },
  { "configuration", select_configuration, .takes_argument = TRUE },
  { "preset", select_preset, .takes_argument = TRUE },
  { "input", answer, .takes_argument = TRUE },
  { "new-project", create_project, .takes_argument = TRUE },
  { NULL },
};
