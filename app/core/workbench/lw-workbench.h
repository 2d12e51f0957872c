#pragma once

#include "core/inferior/lw-model.h"
#include "core/workbench/lw-frontend.h"
#include "core/workbench/lw-options.h"

/* All of Lanewise that needs no screen: the session, the project, the models of the docks and the
 * commands. The window and lanewise-cli are two frontends of it. Getters return borrowed data, and
 * nothing here waits.
 *
 * Signals:
 *   changed    which commands are available; silent through a quick step */
#define LW_TYPE_WORKBENCH (lw_workbench_get_type ())
G_DECLARE_FINAL_TYPE (LwWorkbench, lw_workbench, LW, WORKBENCH, GObject)

/* Docks that share a group of tabs in the default layout, so that one of them is in sight. */
typedef enum
{
  LW_TAB_GROUP_CODE,
  LW_TAB_GROUP_RIGHT,
  LW_TAB_GROUP_BOTTOM_LEFT,
  LW_TAB_GROUP_BOTTOM_MIDDLE,
  LW_TAB_GROUP_BOTTOM_RIGHT,
  LW_TAB_GROUP_LEFT,
  LW_N_TAB_GROUPS,
} LwTabGroup;

/* What a menu item, a key or a line of a script does. */
typedef struct
{
  const char *name;
  /* @argument is NULL unless the command takes one. Work that it starts, and that fails later, says
   * so as the session's "problem". */
  gboolean (*run) (LwWorkbench *workbench, const char *argument, GError **error);
  gboolean (*is_available) (LwWorkbench *workbench); /* NULL for always */
  gboolean takes_argument;
  gboolean (*is_done) (
      LwWorkbench *workbench); /* it is not available, but a script may ask for it */
} LwCommand;

/* lw-workbench.c */
LwWorkbench *lw_workbench_new (const LwOptions *options, GSettings *settings);
/* Keeps no reference. */
void lw_workbench_set_frontend (LwWorkbench *self, LwFrontend *frontend);
LwSession *lw_workbench_get_session (LwWorkbench *self);
LwInferior *lw_workbench_get_inferior (LwWorkbench *self);
LwWorkspace *lw_workbench_get_workspace (LwWorkbench *self);
/* Whether a user is there: questions are asked, and state is kept. */
gboolean lw_workbench_is_interactive (LwWorkbench *self);
/* For work that scripts must wait for, and that must be finished before the program ends. A hold is
 * also a reference. */
LwWorkbench *lw_workbench_hold (LwWorkbench *self);
void lw_workbench_release (LwWorkbench *self);
gboolean lw_workbench_is_held (LwWorkbench *self);
/* Closes the project, ends every run, and lets go of the frontend. */
void lw_workbench_close (LwWorkbench *self);
/* Closes it, and runs the main loop until held work has finished and the debuggers are gone. */
void lw_workbench_finish (LwWorkbench *self);

/* lw-workbench-docks.c. @id is a dock's name in scripts, such as "watch-1". The model is made when
 * it is first asked for. NULL if the dock is unknown, or exists only in the window. */
gpointer lw_workbench_get_model (LwWorkbench *self, const char *id);
gpointer lw_workbench_show_model (LwWorkbench *self, const char *id);
/* Of a dock that has a model. */
LwTabGroup lw_workbench_get_tab_group (const char *id);
/* A member for each dock, as a project's state keeps them. */
void lw_workbench_save_docks (LwWorkbench *self, JsonObject *docks);
void lw_workbench_load_docks (LwWorkbench *self, JsonObject *docks);

/* lw-workbench-commands.c */
const LwCommand *lw_workbench_find_command (const char *name);
/* Of const LwCommand. */
GPtrArray *lw_workbench_list_commands (void);
/* Runs the workbench's or the frontend's command of that name. @argument may be NULL. */
gboolean
lw_workbench_run (LwWorkbench *self, const char *name, const char *argument, GError **error);
gboolean lw_workbench_fail_unavailable (LwWorkbench *self, const char *name, GError **error);
gboolean lw_command_check_argument (const char *name,
                                    gboolean takes_argument,
                                    const char *argument,
                                    GError **error);
gboolean lw_workbench_is_stopped (LwWorkbench *self);
gboolean lw_workbench_is_on_device (LwWorkbench *self);
gboolean lw_workbench_can_resume (LwWorkbench *self);
/* The same, but not while the history is shown. */
gboolean lw_workbench_can_change (LwWorkbench *self);

/* lw-workbench-open.c. What goes wrong is a "problem", or a question. */
void lw_workbench_open_options (LwWorkbench *self, const LwOptions *options);
/* A program, a dump, a project file or a folder. With NULL for @arguments, a program gets those
 * that it had last time. */
void lw_workbench_open_path (LwWorkbench *self, const char *written, char **arguments);
/* What is not a dump is refused as one, instead of being taken for a program. */
void lw_workbench_open_dump (LwWorkbench *self, const char *path);

/* lw-workbench-dumps.c. Groups the dumps of files and folders in Ranks, and opens the odd one. */
void lw_workbench_open_dumps (LwWorkbench *self, char **paths);
/* They stay open until the workspace opens something else, or is closed. */
gboolean lw_workbench_has_dumps (LwWorkbench *self);

/* lw-project-commands.c. Saves edits if the work is going to be made from them, asks for approval
 * if that is needed, and then builds and starts. */
void lw_workbench_begin_work (LwWorkbench *self, LwWork work);
void lw_workbench_perform_work (LwWorkbench *self, LwWork work);
/* Starts the target from its beginning, through the project if it is the project's. */
void lw_workbench_start (LwWorkbench *self);
