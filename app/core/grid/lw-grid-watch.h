#pragma once

#include "core/grid/lw-grid-values.h"
#include "core/grid/lw-thread-search.h"

/* One expression in every thread of the focus block, or of all resident blocks of its kernel. It
 * fills in as it reads, and what it has read outlasts a move of the focus.
 *
 * Properties:
 *   expression   read-only; notified whenever it is set */
#define LW_TYPE_GRID_WATCH (lw_grid_watch_get_type ())
G_DECLARE_FINAL_TYPE (LwGridWatch, lw_grid_watch, LW, GRID_WATCH, LwModel)

/* It belongs to the watch. */
LwThreadSearch *lw_grid_watch_get_search (LwGridWatch *self);
const char *lw_grid_watch_get_expression (LwGridWatch *self);
void lw_grid_watch_set_expression (LwGridWatch *self, const char *text);
/* "block" or "all". */
const char *lw_grid_watch_get_scope (LwGridWatch *self);
gboolean lw_grid_watch_set_scope (LwGridWatch *self, const char *scope, GError **error);
gboolean lw_grid_watch_is_paused (LwGridWatch *self);
/* Stops a scan where it is, or resumes it. A new stop or a new expression also resumes it. */
void lw_grid_watch_set_paused (LwGridWatch *self, gboolean paused);
/* Stops the search if there is one, else the scan. */
void lw_grid_watch_cancel (LwGridWatch *self);

/* All three are NULL while there is nothing to show. */
const LwView *lw_grid_watch_get_view (LwGridWatch *self);
LwGridValues *lw_grid_watch_get_values (LwGridWatch *self);
/* The flat indices (guint64) of the blocks to show, ascending. */
const GArray *lw_grid_watch_get_blocks (LwGridWatch *self);
/* As of the last "changed". All is zero while there is nothing to show. */
const LwGridSummary *lw_grid_watch_get_summary (LwGridWatch *self);

/* For the widget to report the thread under the pointer, or NULL, after each "changed" too. */
void lw_grid_watch_set_hovered (LwGridWatch *self, const LwFocus *thread);
/* The thread under the pointer, else the focus thread. NULL while there is nothing to show. */
const LwFocus *lw_grid_watch_get_detailed (LwGridWatch *self);
/* There must be something to show. */
const LwThreadValue *lw_grid_watch_get_value (LwGridWatch *self, const LwFocus *thread);
