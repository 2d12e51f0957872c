#include "shell/features/lw-features.h"

void
lw_features_add_all (LwWindow *window)
{
  lw_file_feature_add (window);
  lw_editor_feature_add (window);
  lw_edit_feature_add (window);
  lw_variables_feature_add (window);
  lw_memory_feature_add (window);
  lw_warp_feature_add (window);
  lw_grid_feature_add (window);
  lw_array_feature_add (window);
  lw_cuda_info_feature_add (window);
  lw_run_feature_add (window);
  lw_history_feature_add (window);
  lw_freeze_feature_add (window);
  lw_breakpoints_feature_add (window);
  lw_diagnosis_feature_add (window);
  lw_ranks_feature_add (window);
  lw_job_feature_add (window);
  lw_checker_feature_add (window);
  lw_low_level_feature_add (window);
  lw_targets_feature_add (window);
  lw_navigation_feature_add (window);
  lw_files_feature_add (window);
  lw_search_feature_add (window);
  lw_display_feature_add (window);
  lw_project_feature_add (window);
  lw_build_feature_add (window);
  lw_errors_feature_add (window);
  lw_layout_feature_add (window);
  lw_help_feature_add (window);
}
