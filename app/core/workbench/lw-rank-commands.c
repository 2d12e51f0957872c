/* Choosing among the processes of a live job, or of a folder of dumps. */

#include "core/ranks/lw-ranks.h"
#include "core/workbench/lw-workbench-private.h"

static gboolean
choose_rank (LwWorkbench *workbench, const char *text, GError **error)
{
  LwRanks *ranks = lw_workbench_get_model (workbench, "ranks");
  LwRank *rank = lw_ranks_find (ranks, text, error);

  if (rank != NULL)
    lw_ranks_choose (ranks, rank);
  return rank != NULL;
}

const LwCommand lw_rank_commands[] = {
  { "rank", choose_rank, .takes_argument = TRUE },
  { NULL },
};
