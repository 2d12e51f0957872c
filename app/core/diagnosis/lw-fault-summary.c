/* Fills in the fault from what a search has found. */

#include <glib/gi18n.h>

#include "core/diagnosis/lw-fault-search.h"
#include "core/diagnosis/lw-fault-text.h"

static void
list_faulting_threads (LwFaultSearch *search)
{
  LwFault *fault = search->fault;

  g_array_set_size (fault->warps, 0);
  g_array_set_size (fault->threads, 0);
  for (guint i = 0; i < search->candidates->len; i++)
    {
      const LwCandidateWarp *candidate = &g_array_index (search->candidates, LwCandidateWarp, i);
      LwWarpFault warp = { search->kernel->id, candidate->slot.block, candidate->index,
                           lw_fault_get_name (fault),
                           lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_BAD) };

      if (warp.faulting_lanes != 0)
        g_array_append_val (fault->warps, warp);
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        if (warp.faulting_lanes >> lane & 1)
          {
            LwFaultingThread thread = {
              lw_candidate_warp_get_thread (candidate, search->kernel, lane),
              (candidate->whole_addresses >> lane & 1) != 0, candidate->addresses[lane]
            };

            g_array_append_val (fault->threads, thread);
          }
    }
}

/* 0 unless the recorder can know something about it. */
static guint64
get_global_address (const LwFaultSearch *search, const LwFaultingThread *thread)
{
  LwAddress address = lw_access_analysis_resolve (&search->analysis, thread->address);

  return thread->has_address && address.offset >= LW_NULL_PAGE_SIZE &&
                 search->analysis.fault_kind != LW_FAULT_KIND_OUT_OF_RANGE &&
                 (address.space == LW_SPACE_GLOBAL || address.space == LW_SPACE_GENERIC)
             ? address.offset
             : 0;
}

/* Takes @caveat. The host's stacks can take seconds to look up, so a first result goes without. */
static void
summarize (LwFaultSearch *search, gboolean is_final, char *caveat)
{
  LwFault *fault = search->fault;
  g_auto (LwFaultHistory) history = { 0 };
  LwFaultingThread first;
  LwOrigin origin;
  char *summary;

  list_faulting_threads (search);
  first = g_array_index (fault->threads, LwFaultingThread, 0);
  origin = lw_origin_find (&search->analysis, search->arguments, &first);
  fault->address = get_global_address (search, &first);
  fault->pointer = origin.pointer;
  if (is_final)
    lw_fault_history_read (&history, search->scope->inferior, search->kernel, search->arguments,
                           fault);
  /* The record knows what a dump without memory cannot. */
  if (origin.flaw == LW_FLAW_SAME_PAGE && history.block != NULL && history.block->is_freed &&
      origin.pointer - history.block->address < history.block->size)
    origin.flaw = LW_FLAW_UNMAPPED;
  if (history.block != NULL)
    origin.neighbour = NULL;

  summary =
      lw_fault_describe_threads (fault, &search->analysis, search->reported, &origin, &history);
  g_free (fault->summary);
  fault->summary = summary;
  g_free (fault->caveat);
  fault->caveat = caveat;
}

void
lw_fault_search_summarize_unknown (LwFaultSearch *search)
{
  g_auto (LwFaultHistory) history = { 0 };
  LwOrigin origin = { 0 };

  if (search->has_access)
    origin = lw_origin_find (&search->analysis, search->arguments, NULL);
  search->fault->pointer = origin.pointer;
  lw_fault_history_read (&history, search->scope->inferior, search->kernel, search->arguments,
                         search->fault);
  search->fault->summary =
      lw_fault_describe_unknown (search->fault, &search->analysis, &origin, &history);
}

void
lw_fault_search_report_progress (LwFaultSearch *search)
{
  summarize (search, FALSE,
             g_strdup (_ ("Other warps are still being checked, and may add to the count.")));
  search->progress (search->data);
}

static char *
describe_caveat (const LwFaultSearch *search)
{
  guint n_at_fault = 0;

  for (guint i = 0; i < search->candidates->len; i++)
    n_at_fault += lw_fault_search_is_at_fault (
        search, &g_array_index (search->candidates, LwCandidateWarp, i));

  if (search->n_not_examined > 0 && search->sampled.n_warps == n_at_fault)
    return lw_fault_describe_range (&search->analysis, &search->sampled, search->candidates->len);
  return lw_fault_describe_caveat (search->n_not_examined, search->n_elsewhere);
}

void
lw_fault_search_summarize (LwFaultSearch *search)
{
  summarize (search, TRUE, describe_caveat (search));
}
