#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_STATUS_BAR (lw_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (LwStatusBar, lw_status_bar, LW, STATUS_BAR, GtkWidget)

LwStatusBar *lw_status_bar_new (LwSession *session);
