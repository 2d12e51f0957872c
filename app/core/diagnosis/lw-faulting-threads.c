/* The hardware reports one warp, and marks all its lanes. This finds the threads that faulted. */

#include "core/diagnosis/lw-faulting-threads.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/diagnosis/lw-assertion.h"
#include "core/diagnosis/lw-fault-search.h"
#include "core/gdb/lw-gdb-gpu.h"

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
  LwFaultSearch *search = data;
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
list_candidates (LwFaultSearch *search, GError **error)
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
decode_instruction (LwFaultSearch *search, GError **error)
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
decode (LwFaultSearch *search, GError **error)
{
  if (!decode_instruction (search, error))
    return FALSE;
  search->analysis.stop_pc = search->reported->slot.pc;
  lw_access_analysis_prepare (&search->analysis);
  return TRUE;
}

/* What tells one assert from another: the return into the frame of the fault. 0 if it is not known.
 */
static guint64
find_return (LwFaultSearch *search, const LwCandidateWarp *candidate)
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
analyze_assert (LwFaultSearch *search)
{
  guint64 return_pc = find_return (search, search->reported);

  for (guint i = 0; i < search->candidates->len; i++)
    {
      LwCandidateWarp *candidate = &g_array_index (search->candidates, LwCandidateWarp, i);

      if (candidate == search->reported ||
          (lw_fault_search_is_at_fault (search, candidate) && return_pc != 0 &&
           find_return (search, candidate) == return_pc))
        lw_candidate_warp_mark_faulting (candidate, candidate->slot.active_mask);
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
analyze_finding (LwFaultSearch *search)
{
  gboolean has_access;
  gboolean are_misaligned;
  guint n_examined = 0;

  search->analysis.fault_kind = LW_FAULT_KIND_UNMAPPED;
  are_misaligned = has_access = decode (search, NULL);
  for (guint i = 0; i < search->candidates->len; i++)
    {
      LwCandidateWarp *candidate = &g_array_index (search->candidates, LwCandidateWarp, i);

      if (!lw_fault_search_is_at_fault (search, candidate))
        continue;
      if (has_access && n_examined++ < LW_MAX_EXAMINED_WARPS)
        lw_access_analysis_read_addresses (&search->analysis, candidate);
      g_clear_error (&candidate->error);
      lw_candidate_warp_mark_faulting (candidate, candidate->slot.active_mask);
      are_misaligned =
          are_misaligned && is_misaligned (candidate, search->analysis.access.alignment);
    }
  search->analysis.fault_kind = are_misaligned ? LW_FAULT_KIND_MISALIGNED : LW_FAULT_KIND_NONE;
}

void
lw_fault_find_threads (const LwScope *scope,
                       LwFault *fault,
                       LwFaultProgressFunc progress,
                       gpointer data)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (LwCandidateWarp));
  g_autoptr (GError) error = NULL;
  LwFaultSearch search = { scope,       scope->view->kernel,
                           fault,       { scope, scope->view->kernel },
                           candidates,  .progress = progress,
                           .data = data };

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
      else if (decode (&search, &error))
        lw_fault_search_examine (&search, &error);
    }

  if (error != NULL)
    {
      fault->unknown_because = g_strdup (error->message);
      lw_fault_search_summarize_unknown (&search);
    }
  else
    lw_fault_search_summarize (&search);
  lw_access_analysis_clear (&search.analysis);
  g_clear_pointer (&search.arguments, lw_arguments_unref);
}

void
lw_fault_find_origin (const LwScope *scope, LwFault *fault)
{
  g_autoptr (LwArguments) arguments = lw_arguments_read (scope);
  LwFaultSearch search = {
    scope, scope->view->kernel, fault, { scope, scope->view->kernel }, .arguments = arguments
  };

  search.analysis.fault_kind = get_fault_kind (fault->exception);
  decode_instruction (&search, NULL);
  lw_fault_search_summarize_unknown (&search);
}
