/* Which lanes of which warps have made the bad access. */

#include <glib/gi18n.h>

#include "core/diagnosis/lw-fault-history.h"
#include "core/diagnosis/lw-fault-search.h"
#include "core/gdb/lw-gdb-dump.h"

/* This many warps are examined by their registers before any is predicted. */
#define N_FIRST_WARPS 8
/* The main loop gets a turn after this many. With more warps, a first result is shown on the way.
 */
#define WARPS_PER_TURN 16

static guint32
get_uncertain_lanes (const LwCandidateWarp *candidate)
{
  return lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_ON_HOST) |
         lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_NOT_SAVED);
}

/* Whether nothing is known of any page but that of the reported fault. */
static gboolean
goes_by_page (const LwFaultSearch *search)
{
  return search->faulting_kind == LW_LANE_RESULT_NOT_SAVED &&
         lw_gdb_get_dump_omissions (search->scope->job) & LW_OMITS_GLOBAL;
}

/* Uncertain lanes that are either all bad or all good: the GPU reaches memory that is not its own
 * or it does not, and a page is mapped or it is not. */
static guint32
get_lanes_like_fault (const LwFaultSearch *search, const LwCandidateWarp *candidate)
{
  guint32 lanes = lw_candidate_warp_get_lanes (candidate, search->faulting_kind);

  for (guint lane = 0; goes_by_page (search) && lane < LW_WARP_SIZE; lane++)
    if (candidate->addresses[lane] >> LW_PAGE_BITS != search->faulting_address >> LW_PAGE_BITS)
      lanes &= ~(1U << lane);
  return lanes;
}

/* The debugger cannot read a dump's managed memory, and can read what a pool has released. */
static void
correct_lanes (const LwFaultSearch *search, LwCandidateWarp *candidate)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      LwLaneResult *result = &candidate->lane_results[lane];
      guint64 address = candidate->addresses[lane];

      if (*result == LW_LANE_RESULT_NOT_SAVED &&
          lw_gdb_dump_has_managed (search->scope->job, address))
        *result = LW_LANE_RESULT_GOOD;
      else if (*result == LW_LANE_RESULT_GOOD &&
               address - search->released_start < search->released_size)
        *result = LW_LANE_RESULT_BAD;
    }
}

/* For a reported warp whose addresses all look valid. */
static gboolean
blame_released_block (LwFaultSearch *search)
{
  guint32 lanes = lw_candidate_warp_get_lanes (search->reported, LW_LANE_RESULT_GOOD);

  if (lanes == 0 || search->analysis.fault_kind != LW_FAULT_KIND_UNMAPPED ||
      !lw_find_released_block (search->scope->inferior,
                               search->reported->addresses[g_bit_nth_lsf (lanes, -1)],
                               &search->released_start, &search->released_size))
    return FALSE;
  correct_lanes (search, search->reported);
  return TRUE;
}

/* The low half of an address is enough to show it misaligned, but the user wants all of it. */
static void
complete_addresses (LwFaultSearch *search, LwCandidateWarp *candidate)
{
  guint32 lanes =
      lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_GOOD) & ~candidate->whole_addresses;
  guint64 address;

  if (lanes == 0 || !lw_access_analysis_can_predict (&search->analysis, candidate))
    return;
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (lanes >> lane & 1 &&
        lw_access_analysis_predict (&search->analysis, candidate, lane, &address) ==
            LW_REPLAY_WHOLE &&
        (guint32) address == (guint32) candidate->addresses[lane])
      {
        candidate->addresses[lane] = address;
        candidate->whole_addresses |= 1U << lane;
      }
}

static void
examine (LwFaultSearch *search, LwCandidateWarp *candidate)
{
  search->n_examined++;
  lw_access_analysis_read_addresses (&search->analysis, candidate);
  complete_addresses (search, candidate);
  lw_access_analysis_classify (&search->analysis, candidate);
  correct_lanes (search, candidate);
}

/* Some lane of the reported warp did fault. If only one kind of lane can have, that is the one;
 * unless this is a loop, where it may have been in an earlier iteration. */
static gboolean
examine_reported (LwFaultSearch *search, GError **error)
{
  LwLaneResult *kind = &search->faulting_kind;
  guint64 *address = &search->faulting_address;
  LwCandidateWarp *reported = search->reported;
  const LwAccessAnalysis *analysis = &search->analysis;
  guint32 uncertain;

  examine (search, reported);
  if (reported->error != NULL)
    return lw_fail (error, LW_ERROR_NO_VALUE, "%s", reported->error->message);

  uncertain = get_uncertain_lanes (reported);
  if (uncertain == 0)
    return lw_candidate_warp_get_lanes (reported, LW_LANE_RESULT_BAD) != 0 ||
           blame_released_block (search) ||
           lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("None of the addresses that the warp still holds is invalid. The fault may "
                       "come from an earlier loop iteration, or from threads that have exited."));

  *kind = reported->lane_results[g_bit_nth_lsf (uncertain, -1)];
  *address = reported->addresses[g_bit_nth_lsf (uncertain, -1)];
  if (lw_candidate_warp_get_lanes (reported, LW_LANE_RESULT_BAD) == 0 &&
      reported->lost_lanes == 0 && get_lanes_like_fault (search, reported) == uncertain &&
      (!goes_by_page (search) ||
       !lw_flow_leads (analysis->code, analysis->index, analysis->index, -1)))
    {
      lw_candidate_warp_mark_faulting (reported, uncertain);
      return TRUE;
    }

  if (*kind == LW_LANE_RESULT_ON_HOST)
    return lw_fail (
        error, LW_ERROR_MEMORY,
        _ ("Some threads use host memory, and it is not known whether this GPU can access it."));
  return lw_fail (error, LW_ERROR_MEMORY,
                  _ ("The dump does not hold the memory that the threads use, so valid and invalid "
                     "addresses cannot be distinguished."));
}

/* Whether some of its other lanes may have faulted too, or may still. */
static gboolean
has_unresolved_lanes (const LwCandidateWarp *candidate)
{
  return ((candidate->lost_lanes | candidate->pending_lanes) &
          ~lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_BAD)) != 0;
}

/* Where the dump lacks the memory, only the page of the reported fault is known to be invalid. A
 * warp that is far from it need not be examined lane by lane. */
static gboolean
is_beyond_evidence (LwFaultSearch *search, const LwCandidateWarp *candidate)
{
  guint64 page = search->faulting_address >> LW_PAGE_BITS;
  LwAddressRange range;

  if (!goes_by_page (search) || !search->can_predict ||
      !lw_fault_search_is_at_fault (search, candidate) ||
      !lw_access_analysis_sample_warp (&search->analysis, candidate, &range))
    return FALSE;

  lw_address_range_add (&search->sampled, &range);
  return page < range.low >> LW_PAGE_BITS || page > range.high >> LW_PAGE_BITS;
}

/* Returns whether each active lane's result is now known. */
static gboolean
examine_other (LwFaultSearch *search, LwCandidateWarp *candidate)
{
  gboolean is_late = search->n_examined >= N_FIRST_WARPS;

  if (is_beyond_evidence (search, candidate) && search->sampled.n_warps > N_FIRST_WARPS)
    return FALSE;

  if (!is_late || !search->can_predict ||
      !lw_access_analysis_predict_warp (&search->analysis, candidate))
    {
      if (search->n_examined >= LW_MAX_EXAMINED_WARPS)
        return FALSE;
      examine (search, candidate);
    }
  correct_lanes (search, candidate);
  if (search->faulting_kind != LW_LANE_RESULT_ABSENT)
    lw_candidate_warp_mark_faulting (candidate, get_lanes_like_fault (search, candidate));
  return candidate->error == NULL && get_uncertain_lanes (candidate) == 0;
}

/* Warps that have run further can have made the access too, but those at the fault go first. */
static void
examine_others (LwFaultSearch *search)
{
  guint first_report = search->candidates->len > LW_MAX_EXAMINED_WARPS ? 2 : WARPS_PER_TURN;
  guint n_visited = 0;

  search->can_predict = search->candidates->len > N_FIRST_WARPS &&
                        lw_access_analysis_check_prediction (&search->analysis, search->reported);
  is_beyond_evidence (search, search->reported);

  for (guint i = 0; i < 2 * search->candidates->len && !lw_job_is_cancelled (search->scope->job);
       i++)
    {
      LwCandidateWarp *candidate =
          &g_array_index (search->candidates, LwCandidateWarp, i % search->candidates->len);
      gboolean is_at_fault = lw_fault_search_is_at_fault (search, candidate);
      LwAccessPosition position = lw_access_analysis_locate (&search->analysis, candidate->slot.pc);
      gboolean may_have_run =
          is_at_fault || position & LW_ACCESS_POSITION_AFTER || candidate->slot.divergent_mask != 0;
      gboolean is_known = !may_have_run && position == 0;

      if (candidate == search->reported || is_at_fault != (i < search->candidates->len))
        continue;
      if (may_have_run && ++n_visited == first_report)
        lw_fault_search_report_progress (search);
      if (may_have_run && n_visited % WARPS_PER_TURN == 0)
        lw_fiber_yield ();
      if (may_have_run)
        is_known = examine_other (search, candidate);
      search->n_not_examined += !is_known && is_at_fault;
      search->n_elsewhere += is_known ? has_unresolved_lanes (candidate) : !is_at_fault;
    }
  search->n_elsewhere += has_unresolved_lanes (search->reported);
}

gboolean
lw_fault_search_examine (LwFaultSearch *search, GError **error)
{
  lw_access_analysis_read_layout (&search->analysis);
  if (!examine_reported (search, error))
    return FALSE;
  search->analysis.is_on_host = search->faulting_kind == LW_LANE_RESULT_ON_HOST;
  examine_others (search);
  return TRUE;
}
