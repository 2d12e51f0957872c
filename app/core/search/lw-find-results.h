#pragma once

#include "core/inferior/lw-model.h"
#include "core/search/lw-text-search.h"

/* The model of Find Results: matches of a text, or symbols. Its notice sums them up. */
#define LW_TYPE_FIND_RESULTS (lw_find_results_get_type ())
G_DECLARE_FINAL_TYPE (LwFindResults, lw_find_results, LW, FIND_RESULTS, LwModel)

/* A GListStore of LwSpots. Borrowed. */
GListModel *lw_find_results_get_rows (LwFindResults *self);
/* Shows @spots, which may be NULL, and cancels a search. Paths are shown relative to @root, which
 * may be NULL too. */
void
lw_find_results_set (LwFindResults *self, GPtrArray *spots, const char *root, const char *summary);
/* Shows the matches, or what is wrong with the query. Only a fiber may call it. */
void lw_find_results_search (LwFindResults *self,
                             const LwTextQuery *query,
                             const char *root,
                             GHashTable *unsaved);
/* The row that was gone to last, or -1. */
int lw_find_results_get_current (LwFindResults *self);
/* Returns the spot of that row, which must exist. Borrowed. */
LwSpot *lw_find_results_set_current (LwFindResults *self, guint position);
/* Such as “src/main.cu”, for display. */
char *lw_find_results_dup_file (LwFindResults *self, LwSpot *spot);
