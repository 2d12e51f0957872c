#pragma once

#include "shell/window/lw-commands.h"

/* A feature adds its docks, commands and tools to a new window. Their order, in lw-features.c, is
 * that of the tabs and of the menu items. */
void lw_features_add_all (LwWindow *window);

void lw_project_feature_add (LwWindow *window);
void lw_build_feature_add (LwWindow *window);
void lw_file_feature_add (LwWindow *window);
void lw_editor_feature_add (LwWindow *window);
void lw_edit_feature_add (LwWindow *window);
void lw_navigation_feature_add (LwWindow *window);
void lw_files_feature_add (LwWindow *window);
void lw_search_feature_add (LwWindow *window);
void lw_display_feature_add (LwWindow *window);
void lw_errors_feature_add (LwWindow *window);
void lw_variables_feature_add (LwWindow *window);
void lw_memory_feature_add (LwWindow *window);
void lw_warp_feature_add (LwWindow *window);
void lw_grid_feature_add (LwWindow *window);
void lw_array_feature_add (LwWindow *window);
void lw_cuda_info_feature_add (LwWindow *window);
void lw_run_feature_add (LwWindow *window);
void lw_history_feature_add (LwWindow *window);
void lw_freeze_feature_add (LwWindow *window);
void lw_breakpoints_feature_add (LwWindow *window);
void lw_diagnosis_feature_add (LwWindow *window);
void lw_ranks_feature_add (LwWindow *window);
void lw_checker_feature_add (LwWindow *window);
void lw_low_level_feature_add (LwWindow *window);
void lw_targets_feature_add (LwWindow *window);
void lw_job_feature_add (LwWindow *window);
void lw_layout_feature_add (LwWindow *window);
void lw_help_feature_add (LwWindow *window);

/* lw-breakpoints-feature.c: where the cursor is in the source. */
gboolean lw_get_cursor (LwWindow *window, const char **file, int *line, GError **error);

/* lw-file-feature.c */
typedef void (*LwFileChosenFunc) (LwWindow *window, const char *path);
GtkFileChooser *lw_choose_file_in (LwWindow *window,
                                   const char *folder,
                                   GtkFileChooserAction action,
                                   const char *title,
                                   LwFileChosenFunc func);
GtkFileChooser *lw_choose_file (LwWindow *window,
                                GtkFileChooserAction action,
                                const char *title,
                                LwFileChosenFunc func);

/* lw-editor-feature.c */
LwSourcePanel *lw_require_source (LwWindow *window, GError **error);
void lw_enable_with_items (LwWindow *window, const char *names, GListModel *list);
void lw_enable_with_source (LwWindow *window, const char *names);

/* lw-search-feature.c */
void lw_show_find_in_files (LwWindow *window, const char *files);
