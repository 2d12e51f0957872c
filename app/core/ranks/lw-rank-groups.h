#pragma once

#include "core/ranks/lw-rank.h"

/* Ranks that have something in common. */
typedef struct
{
  GPtrArray *ranks; /* in the order in which they were given; never empty */
  gboolean is_odd;  /* most ranks are in one group, and it is another */
} LwRankGroup;

/* Returns a new string that is the same for ranks that belong together, or NULL to leave one out.
 */
typedef char *(*LwRankKeyFunc) (const LwRank *rank, gpointer data);

/* A new array of LwRankGroups: the smallest first, and those that are set aside last. */
GPtrArray *lw_rank_groups_new (const GPtrArray *ranks, LwRankKeyFunc dup_key, gpointer data);
/* The LwRankKeyFunc for ranks that agree. */
char *lw_rank_dup_key (const LwRank *rank, gpointer unused);

#define lw_rank_group_at(groups, index) ((LwRankGroup *) g_ptr_array_index (groups, index))
#define lw_rank_group_get_first(group) lw_rank_at ((group)->ranks, 0)
