#pragma once

#include "core/project/lw-workspace.h"
#include "shell/project/lw-form.h"

/* Edits a copy of the open project's configurations, and saves it. */
#define LW_TYPE_CONFIGURATIONS_DIALOG (lw_configurations_dialog_get_type ())
G_DECLARE_FINAL_TYPE (
    LwConfigurationsDialog, lw_configurations_dialog, LW, CONFIGURATIONS_DIALOG, LwForm)

void lw_configurations_dialog_show (GtkWindow *parent, LwWorkspace *workspace);
