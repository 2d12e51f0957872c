/* Choosing among the processes of a live job, or of a folder of dumps. */

#include <glib/gi18n.h>

#include "core/base/lw-words.h"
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

static gboolean
open_dumps (LwWorkbench *workbench, const char *text, GError **error)
{
  g_autofree char *bytes = lw_bytes_from_text (text);
  g_auto (GStrv) paths = lw_words_split (bytes, error);

  if (paths == NULL)
    return FALSE;
  if (paths[0] == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“open-dumps” takes dumps, or folders of them."));
  lw_workbench_open_dumps (workbench, paths);
  return TRUE;
}

const LwCommand lw_rank_commands[] = {
  { "open-dumps", open_dumps, .takes_argument = TRUE },
  { "rank", choose_rank, .takes_argument = TRUE },
  { NULL },
};
