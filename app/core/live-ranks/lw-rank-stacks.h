#pragma once

#include "core/live-ranks/lw-world-model.h"
#include "core/ranks/lw-ranks.h"

/* Gives the Ranks dock the ranks of the live job, each with the stack of its focus thread. */
#define LW_TYPE_RANK_STACKS (lw_rank_stacks_get_type ())
G_DECLARE_FINAL_TYPE (LwRankStacks, lw_rank_stacks, LW, RANK_STACKS, LwWorldModel)

/* It becomes a child of @ranks. */
void lw_rank_stacks_add_to (LwRanks *ranks, LwWorld *world);
