#pragma once

#include "core/inferior/lw-model.h"

/* Find Thread: moves the focus to the next thread of its kernel in which a condition holds. Threads
 * go in the order of their blocks' and their own flat indices, and round from the last to the
 * first. A step or a move of the focus ends a search.
 *
 * Properties:
 *   condition    that of the next search, as it was typed */
#define LW_TYPE_THREAD_SEARCH (lw_thread_search_get_type ())
G_DECLARE_FINAL_TYPE (LwThreadSearch, lw_thread_search, LW, THREAD_SEARCH, LwModel)

const char *lw_thread_search_get_condition (LwThreadSearch *self);
void lw_thread_search_set_condition (LwThreadSearch *self, const char *condition);
/* Does not wait: "changed" tells of the progress and the outcome. */
gboolean lw_thread_search_start (LwThreadSearch *self, GError **error);
void lw_thread_search_cancel (LwThreadSearch *self);
/* FALSE unless a search is under way. */
gboolean lw_thread_search_get_progress (LwThreadSearch *self, guint64 *done, guint64 *total);
/* How the last search at this stop ended; NULL if there was none. */
const char *lw_thread_search_get_outcome (LwThreadSearch *self);
