#pragma once

#include "core/project/lw-project.h"
#include "core/session/lw-session.h"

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

/* A workspace that is not persistent reads no state and writes no file. */
LwWorkspace *lw_workspace_new (LwSession *session, gboolean is_persistent);
/* NULL if none is open. */
LwProject *lw_workspace_get_project (LwWorkspace *self);
/* From the command line, instead of any configuration's. Either may be NULL. */
void lw_workspace_set_launcher (LwWorkspace *self, const char *launcher, const char *ranks);
/* Of the selected configuration; NULL if there is none. */
LwLaunch *lw_workspace_dup_launch (LwWorkspace *self);
/* @path is a program, a dump, a .cu file, a project file or a folder. With NULL for @arguments,
 * they are the saved ones. After a failure, what was open still is. A folder whose launch.json is
 * damaged fails and yet opens, so that the file can be fixed there. */
gboolean lw_workspace_open (LwWorkspace *self, const char *path, char **arguments, GError **error);
void lw_workspace_close (LwWorkspace *self);
/* Reads the project's files again. */
gboolean lw_workspace_reload (LwWorkspace *self, GError **error);
/* A run continues unchanged; the next start takes the new choice. With NULL, the choice stays. */
gboolean lw_workspace_select (LwWorkspace *self, const char *name, GError **error);
gboolean lw_workspace_select_preset (LwWorkspace *self, const char *name, GError **error);
/* @selected may be NULL. */
gboolean lw_workspace_set_configurations (LwWorkspace *self,
                                          JsonArray *configurations,
                                          const char *selected,
                                          GError **error);
/* Whether Start means the selected configuration. It does not while the session is on something
 * that was opened beside the project, such as a process or a server. */
gboolean lw_workspace_owns_target (LwWorkspace *self);
/* Those of the session's source mappings that are not the configuration's, but the user's own:
 * from, to, from, to…, the earliest first. */
GPtrArray *lw_workspace_dup_own_mappings (LwWorkspace *self);
/* The source files that are open stay as they are when a program is opened, instead of main()
 * coming forward. It lasts as long as the project. */
void lw_workspace_keep_view (LwWorkspace *self);

/* lw-workspace-work.c */

/* What @work would run that came from a file, and that the user has not seen yet. */
GStrv lw_workspace_list_unapproved (LwWorkspace *self, LwWork work);
/* Whether the selected configuration, or the lack of one, waits for LW_WORK_CONFIGURE. */
gboolean lw_workspace_needs_configuring (LwWorkspace *self);
/* Selects that configuration when the next LW_WORK_CONFIGURE has listed it. */
void lw_workspace_select_later (LwWorkspace *self, const char *name);
/* Fails if something needs approval. What goes wrong later is the session's "problem". */
gboolean lw_workspace_perform (LwWorkspace *self, LwWork work, GError **error);
gboolean lw_workspace_is_building (LwWorkspace *self);
/* Whether the program starts when the build that is running has succeeded. */
gboolean lw_workspace_will_start (LwWorkspace *self);
void lw_workspace_cancel_build (LwWorkspace *self);
