#pragma once

#include "core/project/lw-demo.h"
#include "core/workbench/lw-workbench.h"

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
extern const LwCommand lw_machine_commands[];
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
gboolean lw_switch_parse (const char *name, const char *argument, gboolean *is_on, GError **error);
