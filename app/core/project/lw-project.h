#pragma once

#include "core/project/lw-launch.h"
#include "core/project/lw-project-state.h"

#define LW_PROJECT_FILE_NAME "lanewise.json"

/* Launch configurations, and what one user has set up around them: the state. A project's
 * configurations come from its file, or else from those of Visual Studio Code, and then from the
 * targets of its build system. A bare program, dump or source file has one, kept in the state. The
 * state lives in the user's own folder, so that a project that someone else wrote cannot bring its
 * own approvals.
 *
 * A project that is not persistent reads no state, and writes nothing at all. */
typedef struct _LwProject LwProject;

gboolean lw_project_is_project_path (const char *path);
/* @path is a folder, a project file, a .vscode/launch.json, a .code-workspace or a build file. It
 * has no configurations until lw_project_reload(). */
LwProject *lw_project_new (const char *path, LwLog *log);
LwProject *lw_project_new_bare (const LwTarget *target, LwLog *log);
void lw_project_free (LwProject *self);
/* Without them, every configuration runs on this machine. */
void lw_project_set_vias (LwProject *self, LwVias *vias);
/* The files are read at every start, and each sentence is said once. */
void lw_project_log_notes (LwProject *self, const char *path, const GPtrArray *notes);
/* Reads the configurations again, as an editor or git may have changed them. */
gboolean lw_project_reload (LwProject *self, GError **error);
/* Whether it is a folder that has no project file yet. */
gboolean lw_project_is_imported (LwProject *self);
/* NULL for a bare program. It need not exist yet. */
const char *lw_project_get_file (LwProject *self);
/* What to open to get this project again. */
const char *lw_project_get_path (LwProject *self);
/* The folder that relative paths start at, and that builds run in. */
const char *lw_project_get_base (LwProject *self);

/* Of checked configurations. */
JsonArray *lw_project_get_configurations (LwProject *self);
/* Checks and saves what the user has edited. On failure the project is as it was. */
gboolean lw_project_set_configurations (LwProject *self, JsonArray *edited, GError **error);
/* NULL if there are no configurations. */
JsonObject *lw_project_get_selected (LwProject *self);
gboolean lw_project_select (LwProject *self, const char *name, GError **error);
/* The same for the user's choice. A configuration that runs whichever target is chosen stays
 * selected if @name is only a target. */
gboolean lw_project_choose (LwProject *self, const char *name, GError **error);
/* NULL if it has none. */
LwBuildSystem *lw_project_get_build_system (LwProject *self);
gboolean lw_project_select_preset (LwProject *self, const char *name, GError **error);

/* What ${file} stands for; an absolute path. */
void lw_project_set_current_file (LwProject *self, const char *path);
/* The values of inputs, as strings by their ids. The caller may change them. They are not saved. */
JsonObject *lw_project_get_answers (LwProject *self);
/* NULL if @configuration is. */
LwLaunch *lw_project_dup_launch (LwProject *self, JsonObject *configuration);

/* Whether the user has typed or seen this very command for this project. NULL needs no approval. */
gboolean lw_project_is_approved (LwProject *self, const char *command);
void lw_project_approve (LwProject *self, const char *command);
/* For as long as the project is open. It is not saved. */
void lw_project_approve_all (LwProject *self);
/* Approves the commands that were not in the configurations @before, which may be NULL: the user
 * has just typed them. */
void lw_project_approve_new (LwProject *self, JsonArray *before);

/* Reads the state. If that fails, the project works on with defaults and leaves that file alone. */
gboolean lw_project_make_persistent (LwProject *self, GError **error);
LwProjectState *lw_project_get_state (LwProject *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwProject, lw_project_free)
