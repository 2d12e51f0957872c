/* Making, configuring and building a project, and all that comes between F5 and the debugger. */

#include <glib/gi18n.h>

#include "core/base/lw-words.h"
#include "core/project/lw-template.h"
#include "core/system/lw-python.h"
#include "core/workbench/lw-workbench-private.h"

typedef struct
{
  LwWorkbench *workbench;
  LwWork work;
} Request;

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
perform_if_saved (gboolean is_saved, gpointer data)
{
  g_autofree Request *request = data;

  if (is_saved)
    lw_workbench_perform_work (request->workbench, request->work);
}

void
lw_workbench_begin_work (LwWorkbench *self, LwWork work)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (self->workspace);
  Request request = { self, work };

  if (work == LW_WORK_BUILD ||
      (launch != NULL && (launch->build != NULL || lw_python_is_target (launch->target))))
    LW_FRONTEND_GET_IFACE (self->frontend)
        ->settle_edits (self->frontend, FALSE, perform_if_saved,
                        g_memdup2 (&request, sizeof request));
  else
    lw_workbench_perform_work (self, work);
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
  return lw_workspace_get_project (workbench->workspace) != NULL && !is_building (workbench);
}

static gboolean
build (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_workbench_begin_work (workbench, LW_WORK_BUILD);
  return TRUE;
}

static gboolean
cancel_build (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_workspace_cancel_build (workbench->workspace);
  return TRUE;
}

/* How a script says yes: by naming the very command. */
static gboolean
approve (LwWorkbench *workbench, const char *command, GError **error)
{
  LwWorkspace *workspace = workbench->workspace;

  if (!lw_workspace_reload (workspace, error))
    return FALSE;
  lw_project_approve (lw_workspace_get_project (workspace), command);
  return TRUE;
}

static gboolean
select_configuration (LwWorkbench *workbench, const char *name, GError **error)
{
  return lw_workspace_select (workbench->workspace, name, error);
}

static gboolean
create_project (LwWorkbench *workbench, const char *path, GError **error)
{
  g_autofree char *bytes = lw_bytes_from_text (path);
  g_autofree char *folder = g_canonicalize_filename (bytes, NULL);
  LwProject *project;

  if (!lw_template_write (folder, lw_session_get_log (workbench->session), error) ||
      !lw_workspace_open (workbench->workspace, folder, NULL, error))
    return FALSE;

  /* These commands are Lanewise's own. */
  project = lw_workspace_get_project (workbench->workspace);
  lw_project_approve_new (project, NULL);
  lw_workbench_show_project (workbench, project, LW_LOG_INFO);
  return TRUE;
}

const LwCommand lw_project_commands[] = {
  { "build", build, can_build },
  { "cancel-build", cancel_build, is_building },
  { "approve", approve, .takes_argument = TRUE },
  { "configuration", select_configuration, .takes_argument = TRUE },
  { "new-project", create_project, .takes_argument = TRUE },
  { NULL },
};
