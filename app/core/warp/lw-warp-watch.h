#pragma once

#include "core/inferior/lw-model.h"
#include "core/warp/lw-access-pattern.h"
#include "core/warp/lw-lane-values.h"

/* Expressions, one a column, in each lane of the focus warp. The user's come first. After them may
 * come automatic ones, for the variables of the current and the previous line. */
#define LW_TYPE_WARP_WATCH (lw_warp_watch_get_type ())
G_DECLARE_FINAL_TYPE (LwWarpWatch, lw_warp_watch, LW, WARP_WATCH, LwModel)

/* Lets it have automatic columns, as far as the setting allows. */
void lw_warp_watch_offer_autos (LwWarpWatch *self);

/* Of the user's columns. */
guint lw_warp_watch_get_count (LwWarpWatch *self);
/* With the automatic ones. */
guint lw_warp_watch_get_n_columns (LwWarpWatch *self);
const char *lw_warp_watch_get_expression (LwWarpWatch *self, guint column);
/* The first column of @expression, or -1. */
int lw_warp_watch_find (LwWarpWatch *self, const char *expression);
/* Past the user's columns, it adds one. Empty text removes the column. */
void lw_warp_watch_set_expression (LwWarpWatch *self, guint column, const char *text);
void lw_warp_watch_remove (LwWarpWatch *self, guint column, guint count);

/* The access pattern of one of the columns, or of none. It belongs to the watch. */
LwAccessPattern *lw_warp_watch_get_access (LwWarpWatch *self);
/* Also adds the column, if there is none. */
void lw_warp_watch_show_access (LwWarpWatch *self, const char *text);

/* NULL while there are no lanes to show. */
const LwView *lw_warp_watch_get_view (LwWarpWatch *self);
/* A column that has not been read has empty cells. */
const LwLaneValues *lw_warp_watch_get_values (LwWarpWatch *self, guint column);
/* Shared or global, if the column is an element there; else LW_SPACE_NONE. */
LwSpace lw_warp_watch_get_element_space (LwWarpWatch *self, guint column);
/* A bank conflict or a scattered access, in a few words; or NULL. */
const char *lw_warp_watch_get_warning (LwWarpWatch *self, guint column);
guint32 lw_warp_watch_get_faulting_lanes (LwWarpWatch *self);
/* The lane's threadIdx; NULL if it has none. */
char *lw_warp_watch_dup_thread (LwWarpWatch *self, guint lane);
/* A heading and 32 rows, with tabs between the cells, for a spreadsheet. */
char *lw_warp_watch_to_text (LwWarpWatch *self, guint column, guint count, gboolean with_lanes);
