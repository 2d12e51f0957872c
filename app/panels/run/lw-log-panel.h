#pragma once

#include "panels/base/lw-panel.h"

/* A dock that shows an LwLogModel. A click, or Enter, follows an entry's link. */
#define LW_TYPE_LOG_PANEL (lw_log_panel_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwLogPanel, lw_log_panel, LW, LOG_PANEL, LwPanel)

struct _LwLogPanelClass
{
  LwPanelClass parent_class;
};

void lw_log_panel_build (gpointer self, const char *label);
void lw_log_panel_keep_lines_whole (gpointer self);
