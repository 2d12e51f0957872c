#pragma once

#include "core/inferior/lw-model.h"
#include "core/ranks/lw-merged-stack.h"
#include "core/ranks/lw-rank-groups.h"

/* The Ranks dock's model: the processes of a live job or of a folder of dumps, grouped by where
 * they are. It asks no debugger, and shows what it is given. Getters return borrowed data.
 *
 * Signals:
 *   chosen (LwRank *)    the user wants to see that one; its maker shows it, and makes it current
 *   opened               there is something to show, after there was nothing */
#define LW_TYPE_RANKS (lw_ranks_get_type ())
G_DECLARE_FINAL_TYPE (LwRanks, lw_ranks, LW, RANKS, LwModel)

/* Keeps a reference to the array of LwRanks, which must not change. The current index stays. */
void lw_ranks_set (LwRanks *self, GPtrArray *ranks);
/* -1 for none. */
void lw_ranks_set_current (LwRanks *self, int index);
/* Lines to show above the groups; NULL for none. */
void lw_ranks_set_summary (LwRanks *self, const char *summary);

const GPtrArray *lw_ranks_get_all (LwRanks *self);
/* NULL if there is none. */
LwRank *lw_ranks_get_current (LwRanks *self);
const char *lw_ranks_get_summary (LwRanks *self);
/* Of LwRankGroup. */
const GPtrArray *lw_ranks_get_groups (LwRanks *self);
/* NULL unless @rank is one of these. */
const LwRankGroup *lw_ranks_find_group (LwRanks *self, const LwRank *rank);
/* Of LwStackLine. Ranks that are set aside are left out, unless one is current. */
const GArray *lw_ranks_get_stacks (LwRanks *self);

/* By its number or its name. */
LwRank *lw_ranks_find (LwRanks *self, const char *text, GError **error);
void lw_ranks_choose (LwRanks *self, LwRank *rank);
