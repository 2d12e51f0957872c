#pragma once

#include "core/project/lw-project.h"
#include "core/session/lw-session.h"

typedef enum
{
  LW_WORK_BUILD,
  LW_WORK_START, /* after a build, if the configuration has one */
  LW_WORK_CHECK, /* the same, under the Memory Checker */
} LwWork;

/* The project that a session has open. It hands the selected configuration to the session, and
 * runs its build. The session never sees a command or a debugger that has not been approved.
 *
 * Signals:
 *   leaving    the project is about to be closed: the moment to save
 *   entered    there is a new project, or none; its target is not open yet
 *   changed    the project, its configurations, the selected one, or whether a build runs */
#define LW_TYPE_WORKSPACE (lw_workspace_get_type ())
G_DECLARE_FINAL_TYPE (LwWorkspace, lw_workspace, LW, WORKSPACE, GObject)

/* lw-workspace.c */
LwWorkspace *lw_workspace_new (LwSession *session, gboolean is_persistent);
LwProject *lw_workspace_get_project (LwWorkspace *self);
LwLaunch *lw_workspace_dup_launch (LwWorkspace *self);
gboolean lw_workspace_open (LwWorkspace *self, const char *path, char **arguments, GError **error);
void lw_workspace_close (LwWorkspace *self);
gboolean lw_workspace_reload (LwWorkspace *self, GError **error);
gboolean lw_workspace_select (LwWorkspace *self, const char *name, GError **error);
gboolean lw_workspace_set_configurations (LwWorkspace *self,
                                          JsonArray *configurations,
                                          const char *selected,
                                          GError **error);
gboolean lw_workspace_owns_target (LwWorkspace *self);
GPtrArray *lw_workspace_dup_own_mappings (LwWorkspace *self);
void lw_workspace_keep_view (LwWorkspace *self);

/* lw-workspace-work.c */
GStrv lw_workspace_list_unapproved (LwWorkspace *self, LwWork work);
gboolean lw_workspace_perform (LwWorkspace *self, LwWork work, GError **error);
gboolean lw_workspace_is_building (LwWorkspace *self);
gboolean lw_workspace_will_start (LwWorkspace *self);
void lw_workspace_cancel_build (LwWorkspace *self);
