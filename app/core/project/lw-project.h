#pragma once

#include "core/project/lw-launch.h"
#include "core/project/lw-project-state.h"

#define LW_PROJECT_FILE_NAME "lanewise.json"

/* Launch configurations, and what one user has set up around them: the state. A project's
 * configurations come from its file, or else from .vscode/launch.json. A bare program or dump has
 * one, kept in the state. The state lives in the user's own folder, so that a project that someone
 * else wrote cannot bring its own approvals.
 *
 * A project that is not persistent reads no state, and writes nothing at all. */
typedef struct _LwProject LwProject;

gboolean lw_project_is_project_path (const char *path);
LwProject *lw_project_new (const char *path, LwLog *log);
LwProject *lw_project_new_bare (const LwTarget *target, LwLog *log);
void lw_project_free (LwProject *self);
void lw_project_log_notes (LwProject *self, const char *path, const GPtrArray *notes);
gboolean lw_project_reload (LwProject *self, GError **error);
gboolean lw_project_is_imported (LwProject *self);
const char *lw_project_get_file (LwProject *self);
const char *lw_project_get_path (LwProject *self);
const char *lw_project_get_base (LwProject *self);

JsonArray *lw_project_get_configurations (LwProject *self);
gboolean lw_project_set_configurations (LwProject *self, JsonArray *configurations, GError **error);
JsonObject *lw_project_get_selected (LwProject *self);
gboolean lw_project_select (LwProject *self, const char *name, GError **error);
LwLaunch *lw_project_dup_launch (LwProject *self, JsonObject *configuration);

gboolean lw_project_is_approved (LwProject *self, const char *command);
void lw_project_approve (LwProject *self, const char *command);
void lw_project_approve_new (LwProject *self, JsonArray *before);

gboolean lw_project_make_persistent (LwProject *self, GError **error);
LwProjectState *lw_project_get_state (LwProject *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwProject, lw_project_free)
