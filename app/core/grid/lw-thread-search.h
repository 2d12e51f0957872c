#pragma once

#include "core/inferior/lw-inferior.h"

/* Find Thread: moves the focus to the next thread of its kernel in which a condition holds. Threads
 * go in the order of their blocks' and their own flat indices, and round from the last to the
 * first. A step or a move of the focus ends a search.
 *
 * Signals:
 *   changed    the progress or the outcome */
#define LW_TYPE_THREAD_SEARCH (lw_thread_search_get_type ())
G_DECLARE_FINAL_TYPE (LwThreadSearch, lw_thread_search, LW, THREAD_SEARCH, GObject)

LwThreadSearch *lw_thread_search_new (LwInferior *inferior);
gboolean lw_thread_search_start (LwThreadSearch *self, const char *condition, GError **error);
void lw_thread_search_cancel (LwThreadSearch *self);
gboolean lw_thread_search_get_progress (LwThreadSearch *self, guint64 *done, guint64 *total);
const char *lw_thread_search_get_outcome (LwThreadSearch *self);
