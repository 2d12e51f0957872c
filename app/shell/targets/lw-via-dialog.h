#pragma once

#include "core/workbench/lw-workbench.h"
#include "panels/base/lw-alert.h"

/* Asks for a command to debug behind, and for what to open there. */
#define LW_TYPE_VIA_DIALOG (lw_via_dialog_get_type ())
G_DECLARE_FINAL_TYPE (LwViaDialog, lw_via_dialog, LW, VIA_DIALOG, LwAlert)

void lw_via_dialog_show (GtkWindow *parent, LwWorkbench *workbench);
