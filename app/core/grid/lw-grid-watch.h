#pragma once

#include "core/grid/lw-grid-values.h"
#include "core/inferior/lw-model.h"

/* One expression in every thread of the focus block, or of all resident blocks of its kernel. It
 * fills in as it reads, and what it has read outlasts a move of the focus. */
#define LW_TYPE_GRID_WATCH (lw_grid_watch_get_type ())
G_DECLARE_FINAL_TYPE (LwGridWatch, lw_grid_watch, LW, GRID_WATCH, LwModel)

LwGridWatch *lw_grid_watch_new (LwInferior *inferior);
const char *lw_grid_watch_get_expression (LwGridWatch *self);
void lw_grid_watch_set_expression (LwGridWatch *self, const char *text);
gboolean lw_grid_watch_has_all_blocks (LwGridWatch *self);
void lw_grid_watch_set_all_blocks (LwGridWatch *self, gboolean all_blocks);
gboolean lw_grid_watch_is_paused (LwGridWatch *self);
void lw_grid_watch_set_paused (LwGridWatch *self, gboolean paused);

/* All three are NULL while there is nothing to show. */
const LwView *lw_grid_watch_get_view (LwGridWatch *self);
LwGridValues *lw_grid_watch_get_values (LwGridWatch *self);
const GArray *lw_grid_watch_get_blocks (LwGridWatch *self);
