#pragma once

#include "panels/base/lw-panel.h"
#include "panels/warp/lw-access-diagram.h"

/* An access pattern under a Warp Watch: the verdict, the diagram and the reasons. It is hidden
 * while the pattern has no expression. */
#define LW_TYPE_ACCESS_VIEW (lw_access_view_get_type ())
G_DECLARE_FINAL_TYPE (LwAccessView, lw_access_view, LW, ACCESS_VIEW, GtkBox)

LwAccessView *lw_access_view_new (LwAccessPattern *pattern);
void lw_access_view_select_lane (LwAccessView *self, int lane);
