/* The hardware reports one warp, and marks all its lanes. This finds the threads that faulted. */

#include "core/diagnosis/lw-faulting-threads.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/diagnosis/lw-assertion.h"
#include "core/diagnosis/lw-fault-text.h"
#include "core/gdb/lw-gdb-dump.h"
#include "core/gdb/lw-gdb-gpu.h"

/* This many warps are examined by their registers before any is predicted. */
#define N_FIRST_WARPS 8
/* The main loop gets a turn after this many. With more warps, a first result is shown on the way.
 */
#define WARPS_PER_TURN 16

typedef struct
{
  const LwScope *scope;
  const LwKernel *kernel;
  LwFault *fault;
  LwAccessAnalysis analysis;
  GArray *candidates; /* of LwCandidateWarp: the kernel's warps, in the order of their threads */
  LwCandidateWarp *reported; /* one of them */
  guint n_not_examined;      /* warps that are at the fault */
  guint n_elsewhere;         /* others, of which it is not known what they did or will do there */

  LwFaultProgressFunc progress;
  gpointer data;

  /* Uncertain lanes like this are known to have faulted; LW_LANE_RESULT_ABSENT for none. */
  LwLaneResult faulting_kind;
  guint64 faulting_address;
  guint n_examined;       /* by their registers */
  guint64 released_start; /* of a freed block whose lanes have faulted, though it can be read */
  guint64 released_size;
  gboolean can_predict;
  gboolean has_access;    /* the instruction has been decoded */
  LwArguments *arguments; /* NULL if they are not known */
  LwAddressRange sampled; /* of the warps at the fault, if their memory is not in the dump */
} Search;

static LwFaultKind
get_fault_kind (const char *exception)
{
  g_autofree char *name = g_ascii_strdown (exception, -1);

  if (strstr (name, "misaligned address") != NULL)
    return LW_FAULT_KIND_MISALIGNED;
  if (strstr (name, "out of range address") != NULL ||
      strstr (name, "out-of-range address") != NULL)
    return LW_FAULT_KIND_OUT_OF_RANGE;
  return strstr (name, "illegal address") != NULL || strstr (name, "mmu fault") != NULL
             ? LW_FAULT_KIND_UNMAPPED
             : LW_FAULT_KIND_NONE;
}

static void
candidate_clear (gpointer data)
{
  g_clear_error (&((LwCandidateWarp *) data)->error);
}

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  return (((const LwCandidateWarp *) a)->order > ((const LwCandidateWarp *) b)->order) -
         (((const LwCandidateWarp *) a)->order < ((const LwCandidateWarp *) b)->order);
}

static void
list_sm (LwJob *job, guint index, gpointer data)
{
  Search *search = data;
  const LwKernel *kernel = search->kernel;
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));

  lw_gdb_list_sm_warps (job, kernel->device, g_array_index (kernel->sms, int, index), slots, NULL);
  for (guint i = 0; i < slots->len; i++)
    {
      LwCandidateWarp candidate = { g_array_index (slots, LwWarpSlot, i) };

      candidate.index = lw_warp_index_of (candidate.slot.first_active_thread, kernel->block_dim);
      candidate.order =
          lw_dim3_flatten (candidate.slot.block, kernel->grid_dim) * LW_WARP_SIZE + candidate.index;
      if (candidate.slot.kernel == kernel->id)
        g_array_append_val (search->candidates, candidate);
    }
}

static gboolean
list_candidates (Search *search, GError **error)
{
  const LwWarp *warp = &search->scope->view->warp;

  lw_job_for_each (search->scope->job, search->kernel->sms->len, list_sm, search);
  g_array_sort (search->candidates, compare_candidates);
  for (guint i = 0; i < search->candidates->len; i++)
    {
      LwCandidateWarp *candidate = &g_array_index (search->candidates, LwCandidateWarp, i);

      if (candidate->index == warp->index && lw_dim3_equal (candidate->slot.block, warp->block))
        search->reported = candidate;
    }
  return search->reported != NULL ||
         lw_fail (error, LW_ERROR_CONTEXT,
                  _ ("The debugger does not list the warp that it reports."));
}

static gboolean
is_at_reported_pc (const Search *search, const LwCandidateWarp *candidate)
{
  return candidate->slot.pc == search->reported->slot.pc;
}

static gboolean
decode_instruction (Search *search, GError **error)
{
  LwAccessAnalysis *analysis = &search->analysis;
  LwFault *fault = search->fault;
  gboolean is_decoded;
  int index;

  if (fault->pc == 0)
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("The hardware did not record which instruction faulted."));
  if (!search->kernel->generation->is_known)
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("Lanewise cannot decode the machine code of this GPU generation."));

  analysis->code = lw_gpu_code_get_function (search->scope->view->caches->code, search->scope->job,
                                             &search->scope->context.focus, fault->pc);
  index = analysis->code != NULL ? lw_flow_find (analysis->code, fault->pc) : -1;
  if (index < 0 || *lw_flow_get_text (analysis->code, (guint) index) == '\0')
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger cannot disassemble the faulting instruction. It needs "
                       "cuobjdump and nvdisasm in the same folder."));

  analysis->index = (guint) index;
  fault->instruction = g_strdup (lw_flow_get_text (analysis->code, analysis->index));
  is_decoded = lw_sass_parse_access (fault->instruction, &analysis->access);
  /* TMA raises Illegal Instruction for a tensor map that it cannot read. */
  if (is_decoded && analysis->access.copy == LW_COPY_TENSOR &&
      analysis->fault_kind == LW_FAULT_KIND_NONE)
    analysis->fault_kind = LW_FAULT_KIND_UNMAPPED;
  if (analysis->fault_kind == LW_FAULT_KIND_NONE)
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("This exception does not involve an address, so no single thread of the "
                       "warp can be identified."));
  search->has_access = is_decoded;
  return is_decoded ||
         lw_fail (error, LW_ERROR_NO_VALUE,
                  _ ("Lanewise cannot compute the addresses used by the instruction %s."),
                  fault->instruction);
}

static gboolean
decode (Search *search, GError **error)
{
  if (!decode_instruction (search, error))
    return FALSE;
  search->analysis.stop_pc = search->reported->slot.pc;
  lw_access_analysis_prepare (&search->analysis);
  return TRUE;
}

static void
mark_faulting (LwCandidateWarp *candidate, guint32 lanes)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (lanes >> lane & 1)
      candidate->lane_results[lane] = LW_LANE_RESULT_BAD;
}

static guint32
get_uncertain_lanes (const LwCandidateWarp *candidate)
{
  return lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_ON_HOST) |
         lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_NOT_SAVED);
}

/* Whether nothing is known of any page but that of the reported fault. */
static gboolean
goes_by_page (const Search *search)
{
  return search->faulting_kind == LW_LANE_RESULT_NOT_SAVED &&
         lw_gdb_get_dump_omissions (search->scope->job) & LW_OMITS_GLOBAL;
}

/* Uncertain lanes that are either all bad or all good: the GPU reaches memory that is not its own
 * or it does not, and a page is mapped or it is not. */
static guint32
get_lanes_like_fault (const Search *search, const LwCandidateWarp *candidate)
{
  guint32 lanes = lw_candidate_warp_get_lanes (candidate, search->faulting_kind);

  for (guint lane = 0; goes_by_page (search) && lane < LW_WARP_SIZE; lane++)
    if (candidate->addresses[lane] >> LW_PAGE_BITS != search->faulting_address >> LW_PAGE_BITS)
      lanes &= ~(1U << lane);
  return lanes;
}

/* The debugger cannot read a dump's managed memory, and can read what a pool has released. */
static void
correct_lanes (const Search *search, LwCandidateWarp *candidate)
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
blame_released_block (Search *search)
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
complete_addresses (Search *search, LwCandidateWarp *candidate)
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
examine (Search *search, LwCandidateWarp *candidate)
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
examine_reported (Search *search, GError **error)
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
      mark_faulting (reported, uncertain);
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

static void
list_faulting_threads (Search *search)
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
get_global_address (const Search *search, const LwFaultingThread *thread)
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
summarize (Search *search, gboolean is_final, char *caveat)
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

static void
summarize_unknown (Search *search)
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

static void
report_progress (Search *search)
{
  summarize (search, FALSE,
             g_strdup (_ ("Other warps are still being checked, and may add to the count.")));
  search->progress (search->data);
}

/* Where the dump lacks the memory, only the page of the reported fault is known to be invalid. A
 * warp that is far from it need not be examined lane by lane. */
static gboolean
is_beyond_evidence (Search *search, const LwCandidateWarp *candidate)
{
  guint64 page = search->faulting_address >> LW_PAGE_BITS;
  LwAddressRange range;

  if (!goes_by_page (search) || !search->can_predict || !is_at_reported_pc (search, candidate) ||
      !lw_access_analysis_sample_warp (&search->analysis, candidate, &range))
    return FALSE;

  lw_address_range_add (&search->sampled, &range);
  return page < range.low >> LW_PAGE_BITS || page > range.high >> LW_PAGE_BITS;
}

/* Returns whether each active lane's result is now known. */
static gboolean
examine_other (Search *search, LwCandidateWarp *candidate)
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
    mark_faulting (candidate, get_lanes_like_fault (search, candidate));
  return candidate->error == NULL && get_uncertain_lanes (candidate) == 0;
}

/* Warps that have run further can have made the access too, but those at the fault go first. */
static void
examine_others (Search *search)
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
      gboolean is_at_fault = is_at_reported_pc (search, candidate);
      LwAccessPosition position = lw_access_analysis_locate (&search->analysis, candidate->slot.pc);
      gboolean may_have_run =
          is_at_fault || position & LW_ACCESS_POSITION_AFTER || candidate->slot.divergent_mask != 0;
      gboolean is_known = !may_have_run && position == 0;

      if (candidate == search->reported || is_at_fault != (i < search->candidates->len))
        continue;
      if (may_have_run && ++n_visited == first_report)
        report_progress (search);
      if (may_have_run && n_visited % WARPS_PER_TURN == 0)
        lw_fiber_yield ();
      if (may_have_run)
        is_known = examine_other (search, candidate);
      search->n_not_examined += !is_known && is_at_fault;
      search->n_elsewhere += is_known ? has_unresolved_lanes (candidate) : !is_at_fault;
    }
  search->n_elsewhere += has_unresolved_lanes (search->reported);
}

static gboolean
analyze_access (Search *search, GError **error)
{
  if (!decode (search, error))
    return FALSE;
  lw_access_analysis_read_layout (&search->analysis);
  if (!examine_reported (search, error))
    return FALSE;
  search->analysis.is_on_host = search->faulting_kind == LW_LANE_RESULT_ON_HOST;
  examine_others (search);
  return TRUE;
}

/* What tells one assert from another: the return into the frame of the fault. 0 if it is not known.
 */
static guint64
find_return (Search *search, const LwCandidateWarp *candidate)
{
  LwFocus thread = lw_warp_slot_get_focus (&candidate->slot);
  g_autoptr (GPtrArray) frames = NULL;

  if (search->fault->frame == 0)
    return lw_assertion_find_return (search->scope->job, &thread);
  frames = lw_gdb_list_frames (search->scope->job, &thread, search->fault->frame, 1, NULL);
  return frames != NULL && frames->len > 0 ? ((LwFrame *) g_ptr_array_index (frames, 0))->pc : 0;
}

/* Only a thread that failed an assert is inside __assert_fail(), but it may be another assert. */
static void
analyze_assert (Search *search)
{
  guint64 return_pc = find_return (search, search->reported);

  for (guint i = 0; i < search->candidates->len; i++)
    {
      LwCandidateWarp *candidate = &g_array_index (search->candidates, LwCandidateWarp, i);

      if (candidate == search->reported ||
          (is_at_reported_pc (search, candidate) && return_pc != 0 &&
           find_return (search, candidate) == return_pc))
        mark_faulting (candidate, candidate->slot.active_mask);
      else
        search->n_elsewhere++;
    }
}

static gboolean
is_misaligned (const LwCandidateWarp *candidate, guint size)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (candidate->slot.active_mask >> lane & 1 &&
        (!(candidate->whole_addresses >> lane & 1) || candidate->addresses[lane] % size == 0))
      return FALSE;
  return TRUE;
}

/* The Memory Checker holds the faulting threads, and only those, right before the access. */
static void
analyze_finding (Search *search)
{
  gboolean has_access;
  gboolean are_misaligned;
  guint n_examined = 0;

  search->analysis.fault_kind = LW_FAULT_KIND_UNMAPPED;
  are_misaligned = has_access = decode (search, NULL);
  for (guint i = 0; i < search->candidates->len; i++)
    {
      LwCandidateWarp *candidate = &g_array_index (search->candidates, LwCandidateWarp, i);

      if (!is_at_reported_pc (search, candidate))
        continue;
      if (has_access && n_examined++ < LW_MAX_EXAMINED_WARPS)
        lw_access_analysis_read_addresses (&search->analysis, candidate);
      g_clear_error (&candidate->error);
      mark_faulting (candidate, candidate->slot.active_mask);
      are_misaligned =
          are_misaligned && is_misaligned (candidate, search->analysis.access.alignment);
    }
  search->analysis.fault_kind = are_misaligned ? LW_FAULT_KIND_MISALIGNED : LW_FAULT_KIND_NONE;
}

static char *
describe_caveat (const Search *search)
{
  guint n_at_fault = 0;

  for (guint i = 0; i < search->candidates->len; i++)
    n_at_fault +=
        is_at_reported_pc (search, &g_array_index (search->candidates, LwCandidateWarp, i));

  if (search->n_not_examined > 0 && search->sampled.n_warps == n_at_fault)
    return lw_fault_describe_range (&search->analysis, &search->sampled, search->candidates->len);
  return lw_fault_describe_caveat (search->n_not_examined, search->n_elsewhere);
}

void
lw_fault_find_threads (const LwScope *scope,
                       LwFault *fault,
                       LwFaultProgressFunc progress,
                       gpointer data)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (LwCandidateWarp));
  g_autoptr (GError) error = NULL;
  Search search = { scope,      scope->view->kernel,  fault,       { scope, scope->view->kernel },
                    candidates, .progress = progress, .data = data };

  g_array_set_clear_func (candidates, candidate_clear);
  search.arguments = lw_arguments_read (scope);
  if (list_candidates (&search, &error))
    {
      search.analysis.fault_kind =
          fault->exception != NULL ? get_fault_kind (fault->exception) : LW_FAULT_KIND_NONE;
      if (fault->exception == NULL)
        analyze_finding (&search);
      else if (lw_fault_is_assert (fault))
        analyze_assert (&search);
      else
        analyze_access (&search, &error);
    }

  if (error != NULL)
    {
      fault->unknown_because = g_strdup (error->message);
      summarize_unknown (&search);
    }
  else
    summarize (&search, TRUE, describe_caveat (&search));
  lw_access_analysis_clear (&search.analysis);
  g_clear_pointer (&search.arguments, lw_arguments_unref);
}

void
lw_fault_find_origin (const LwScope *scope, LwFault *fault)
{
  g_autoptr (LwArguments) arguments = lw_arguments_read (scope);
  Search search = {
    scope, scope->view->kernel, fault, { scope, scope->view->kernel }, .arguments = arguments
  };

  search.analysis.fault_kind = get_fault_kind (fault->exception);
  decode_instruction (&search, NULL);
  summarize_unknown (&search);
}
