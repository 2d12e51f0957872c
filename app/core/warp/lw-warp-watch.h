#pragma once

#include "core/inferior/lw-model.h"
#include "core/warp/lw-access-pattern.h"
#include "core/warp/lw-lane-values.h"

/* The user's expressions, one a column, in each lane of the focus warp. */
#define LW_TYPE_WARP_WATCH (lw_warp_watch_get_type ())
G_DECLARE_FINAL_TYPE (LwWarpWatch, lw_warp_watch, LW, WARP_WATCH, LwModel)

guint lw_warp_watch_get_count (LwWarpWatch *self);
const char *lw_warp_watch_get_expression (LwWarpWatch *self, guint column);
int lw_warp_watch_find (LwWarpWatch *self, const char *expression);
void lw_warp_watch_set_expression (LwWarpWatch *self, guint column, const char *text);
void lw_warp_watch_remove (LwWarpWatch *self, guint column, guint count);

/* The access pattern of one of the columns, or of none. It belongs to the watch. */
LwAccessPattern *lw_warp_watch_get_access (LwWarpWatch *self);
/* Also adds the column, if there is none. */
void lw_warp_watch_show_access (LwWarpWatch *self, const char *text);

const LwView *lw_warp_watch_get_view (LwWarpWatch *self);
const LwLaneValues *lw_warp_watch_get_values (LwWarpWatch *self, guint column);
guint32 lw_warp_watch_get_faulting (LwWarpWatch *self);
char *lw_warp_watch_dup_thread (LwWarpWatch *self, guint lane);
char *lw_warp_watch_to_text (LwWarpWatch *self, guint column, guint count, gboolean with_lanes);
