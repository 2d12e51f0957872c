#pragma once

#include "panels/base/lw-panel.h"

/* The project's folder as a tree; for a bare program, the folder of its source. */
#define LW_TYPE_FILES_PANEL (lw_files_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwFilesPanel, lw_files_panel, LW, FILES_PANEL, LwPanel)

/* The path of the selected row, or else of the root. NULL if nothing is open. */
char *lw_files_panel_dup_selected (LwFilesPanel *self);
void lw_files_panel_expand_selected (LwFilesPanel *self);
