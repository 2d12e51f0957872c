#pragma once

#include "core/project/lw-demo.h"
#include "core/workbench/lw-workbench.h"

typedef struct _LwOpenDumps LwOpenDumps;

struct _LwWorkbench
{
  GObject parent_instance;

  LwSession *session;
  LwWorkspace *workspace;
  LwFrontend *frontend; /* NULL once it is closed */
  GHashTable *models;   /* by their docks' names */
  LwModel *lane_recorder;
  gboolean is_interactive;
  guint holds;

  LwDemo *demo;
  gboolean is_preparing_demo;
  LwOpenDumps *dumps; /* NULL until several have been opened */
};

/* Each list is in a file of its name, and ends with an empty entry. */
extern const LwCommand lw_array_commands[];
extern const LwCommand lw_breakpoint_commands[];
extern const LwCommand lw_checker_commands[];
extern const LwCommand lw_demo_commands[];
extern const LwCommand lw_focus_commands[];
extern const LwCommand lw_grid_commands[];
extern const LwCommand lw_history_commands[];
extern const LwCommand lw_job_commands[];
extern const LwCommand lw_low_level_commands[];
extern const LwCommand lw_memory_commands[];
extern const LwCommand lw_project_commands[];
extern const LwCommand lw_rank_commands[];
extern const LwCommand lw_run_commands[];
extern const LwCommand lw_target_commands[];
extern const LwCommand lw_variable_commands[];
extern const LwCommand lw_warp_commands[];

void lw_workbench_show_project (LwWorkbench *self, LwProject *project, LwLogLevel worst);
/* Has the history recorded, whichever docks are in sight. */
void lw_workbench_start_recording (LwWorkbench *self);
void lw_workbench_end_demo (LwWorkbench *self);
/* Opens @path with @others, which may be NULL, if they are several GPU dumps or a folder of them.
 * If the user has said that they @are_dumps, any folder is one. */
gboolean
lw_workbench_open_if_dumps (LwWorkbench *self, const char *path, char **others, gboolean are_dumps);
void lw_workbench_close_dumps (LwWorkbench *self);
/* Runs the main loop until its debuggers are gone. */
void lw_open_dumps_free (LwOpenDumps *self);
gboolean lw_switch_parse (const char *name, const char *argument, gboolean *is_on, GError **error);
