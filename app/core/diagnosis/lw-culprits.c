/* The hardware blames one warp, and all its lanes. This finds the threads. */

#include "core/diagnosis/lw-culprits.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/diagnosis/lw-fault-text.h"
#include "core/gdb/lw-gdb-gpu.h"

#define PAGE_BITS 12

typedef struct
{
  const LwScope *scope;
  const LwKernel *kernel;
  LwFault *fault;
  LwTrial trial;
  GArray *suspects;     /* of LwSuspect: the kernel's warps, in the order of their threads */
  LwSuspect *reported;  /* one of them */
  guint n_not_examined; /* warps that stand at the fault */
  guint n_elsewhere;    /* others, of which it is not known what they did or will do there */
} Search;

static LwCharge
get_charge (const char *exception)
{
  g_autofree char *name = g_ascii_strdown (exception, -1);

  if (strstr (name, "misaligned address") != NULL)
    return LW_CHARGE_MISALIGNED;
  if (strstr (name, "out of range address") != NULL ||
      strstr (name, "out-of-range address") != NULL)
    return LW_CHARGE_OUT_OF_RANGE;
  return strstr (name, "illegal address") != NULL || strstr (name, "mmu fault") != NULL
             ? LW_CHARGE_UNMAPPED
             : LW_CHARGE_NONE;
}

static void
suspect_clear (gpointer data)
{
  g_clear_error (&((LwSuspect *) data)->error);
}

static int
compare_suspects (gconstpointer a, gconstpointer b)
{
  return (((const LwSuspect *) a)->order > ((const LwSuspect *) b)->order) -
         (((const LwSuspect *) a)->order < ((const LwSuspect *) b)->order);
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
      LwSuspect suspect = { g_array_index (slots, LwWarpSlot, i) };

      suspect.index = lw_warp_index_of (suspect.slot.first_active_thread, kernel->block_dim);
      suspect.order =
          lw_dim3_flatten (suspect.slot.block, kernel->grid_dim) * LW_WARP_SIZE + suspect.index;
      if (suspect.slot.kernel == kernel->id)
        g_array_append_val (search->suspects, suspect);
    }
}

static gboolean
list_suspects (Search *search, GError **error)
{
  const LwWarp *warp = &search->scope->view->warp;

  lw_job_for_each (search->scope->job, search->kernel->sms->len, list_sm, search);
  g_array_sort (search->suspects, compare_suspects);
  for (guint i = 0; i < search->suspects->len; i++)
    {
      LwSuspect *suspect = &g_array_index (search->suspects, LwSuspect, i);

      if (suspect->index == warp->index && lw_dim3_equal (suspect->slot.block, warp->block))
        search->reported = suspect;
    }
  return search->reported != NULL ||
         lw_fail (error, LW_ERROR_CONTEXT,
                  _ ("The debugger does not list the warp that it reports."));
}

static gboolean
stands_at_fault (const Search *search, const LwSuspect *suspect)
{
  return suspect->slot.pc == search->reported->slot.pc;
}

static gboolean
decode (Search *search, GError **error)
{
  LwTrial *trial = &search->trial;
  LwFault *fault = search->fault;
  int index;

  if (fault->pc == 0)
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("The hardware did not record which instruction faulted."));

  trial->code =
      lw_gdb_disassemble_function (search->scope->job, &search->scope->context, fault->pc, NULL);
  index = trial->code != NULL ? lw_flow_find (trial->code, fault->pc) : -1;
  if (index < 0 || *lw_flow_get_text (trial->code, (guint) index) == '\0')
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger cannot disassemble the faulting instruction. It needs "
                       "cuobjdump and nvdisasm beside it."));

  trial->index = (guint) index;
  fault->instruction = g_strdup (lw_flow_get_text (trial->code, trial->index));
  if (trial->charge == LW_CHARGE_NONE)
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("This exception is not about an address, so nothing sets one thread of the "
                       "warp apart."));
  if (!lw_sass_parse_access (fault->instruction, &trial->access))
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("Lanewise cannot work out the addresses of the instruction %s."),
                    fault->instruction);

  trial->stop_pc = search->reported->slot.pc;
  lw_trial_open (trial);
  return TRUE;
}

static void
convict (LwSuspect *suspect, guint32 lanes)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (lanes >> lane & 1)
      suspect->verdicts[lane] = LW_VERDICT_BAD;
}

static guint32
get_doubtful_lanes (const LwSuspect *suspect)
{
  return lw_suspect_get_lanes (suspect, LW_VERDICT_ON_HOST) |
         lw_suspect_get_lanes (suspect, LW_VERDICT_NOT_SAVED);
}

/* Doubtful lanes that are either all bad or all good: the GPU reaches host memory or it does not,
 * and a page is mapped or it is not. */
static guint32
get_lanes_like (const LwSuspect *suspect, LwVerdict verdict, guint64 address)
{
  guint32 lanes = lw_suspect_get_lanes (suspect, verdict);

  for (guint lane = 0; verdict == LW_VERDICT_NOT_SAVED && lane < LW_WARP_SIZE; lane++)
    if (suspect->addresses[lane] >> PAGE_BITS != address >> PAGE_BITS)
      lanes &= ~(1U << lane);
  return lanes;
}

static void
examine (Search *search, LwSuspect *suspect)
{
  lw_trial_read_addresses (&search->trial, suspect);
  lw_trial_judge (&search->trial, suspect);
}

/* Somebody in the reported warp did fault. If only one kind of lane can have, that is the one;
 * unless this is a loop, where it may have been in an earlier turn. Gives that kind. */
static gboolean
examine_reported (Search *search, LwVerdict *kind, guint64 *address, GError **error)
{
  LwSuspect *reported = search->reported;
  const LwTrial *trial = &search->trial;
  guint32 doubtful;

  examine (search, reported);
  if (reported->error != NULL)
    return lw_fail (error, LW_ERROR_NO_VALUE, "%s", reported->error->message);

  doubtful = get_doubtful_lanes (reported);
  if (doubtful == 0)
    return lw_suspect_get_lanes (reported, LW_VERDICT_BAD) != 0 ||
           lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("None of the addresses that the warp still holds is bad. The fault may come "
                       "from an earlier turn of a loop, or from threads that have left."));

  *kind = reported->verdicts[g_bit_nth_lsf (doubtful, -1)];
  *address = reported->addresses[g_bit_nth_lsf (doubtful, -1)];
  if (lw_suspect_get_lanes (reported, LW_VERDICT_BAD) == 0 && reported->lost_lanes == 0 &&
      get_lanes_like (reported, *kind, *address) == doubtful &&
      (*kind == LW_VERDICT_ON_HOST || !lw_flow_leads (trial->code, trial->index, trial->index, -1)))
    {
      convict (reported, doubtful);
      return TRUE;
    }

  if (*kind == LW_VERDICT_ON_HOST)
    return lw_fail (
        error, LW_ERROR_MEMORY,
        _ ("Some threads use host memory, and it is not known whether this GPU can reach that."));
  return lw_fail (error, LW_ERROR_MEMORY,
                  _ ("The dump does not hold the memory that the threads use, so good addresses "
                     "cannot be told from bad ones."));
}

/* Whether some of its lanes that are not at fault have yet to be cleared. */
static gboolean
has_loose_lanes (const LwSuspect *suspect)
{
  return ((suspect->lost_lanes | suspect->pending_lanes) &
          ~lw_suspect_get_lanes (suspect, LW_VERDICT_BAD)) != 0;
}

/* Warps that have run further can have made the access too, but those at the fault go first. */
static void
examine_others (Search *search, LwVerdict guilty_kind, guint64 guilty_address)
{
  guint n_examined = 1;

  for (guint i = 0; i < 2 * search->suspects->len && !lw_job_is_cancelled (search->scope->job); i++)
    {
      LwSuspect *suspect = &g_array_index (search->suspects, LwSuspect, i % search->suspects->len);
      gboolean is_at_fault = stands_at_fault (search, suspect);
      LwStation station = lw_trial_locate (&search->trial, suspect->slot.pc);
      gboolean may_have_run =
          is_at_fault || station & LW_STATION_AFTER || suspect->slot.divergent_mask != 0;
      gboolean is_known = !may_have_run && station == 0;

      if (suspect == search->reported || is_at_fault != (i < search->suspects->len))
        continue;
      if (may_have_run && n_examined < LW_MAX_EXAMINED_WARPS)
        {
          n_examined++;
          examine (search, suspect);
          if (guilty_kind != LW_VERDICT_ABSENT)
            convict (suspect, get_lanes_like (suspect, guilty_kind, guilty_address));
          is_known = suspect->error == NULL && get_doubtful_lanes (suspect) == 0;
        }
      search->n_not_examined += !is_known && is_at_fault;
      search->n_elsewhere += is_known ? has_loose_lanes (suspect) : !is_at_fault;
    }
  search->n_elsewhere += has_loose_lanes (search->reported);
}

static gboolean
try_access (Search *search, GError **error)
{
  LwVerdict kind = LW_VERDICT_ABSENT;
  guint64 address = 0;

  if (!decode (search, error))
    return FALSE;
  lw_trial_read_layout (&search->trial);
  if (!examine_reported (search, &kind, &address, error))
    return FALSE;
  examine_others (search, kind, address);
  search->trial.is_on_host = kind == LW_VERDICT_ON_HOST;
  return TRUE;
}

static gboolean
has_same_caller (Search *search, const LwSuspect *suspect, const LwFrame *reported)
{
  LwFocus thread = lw_warp_slot_get_focus (&suspect->slot);
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (search->scope->job, &thread, search->fault->frame, 1, NULL);

  return frames != NULL && frames->len > 0 &&
         ((LwFrame *) g_ptr_array_index (frames, 0))->pc == reported->pc;
}

/* Only a thread that failed an assert is inside __assert_fail(), but it may be another assert. */
static void
try_assert (Search *search)
{
  g_autoptr (GPtrArray) frames = lw_gdb_list_frames (search->scope->job, &search->fault->reported,
                                                     search->fault->frame, 1, NULL);
  const LwFrame *caller = frames != NULL && frames->len > 0 ? g_ptr_array_index (frames, 0) : NULL;

  for (guint i = 0; i < search->suspects->len; i++)
    {
      LwSuspect *suspect = &g_array_index (search->suspects, LwSuspect, i);

      if (suspect == search->reported || (stands_at_fault (search, suspect) && caller != NULL &&
                                          has_same_caller (search, suspect, caller)))
        convict (suspect, suspect->slot.active_mask);
      else
        search->n_elsewhere++;
    }
}

static gboolean
is_misaligned (const LwSuspect *suspect, guint size)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (suspect->slot.active_mask >> lane & 1 &&
        (!(suspect->whole_addresses >> lane & 1) || suspect->addresses[lane] % size == 0))
      return FALSE;
  return TRUE;
}

/* The Memory Checker holds the threads at fault, and only those, right before the access. */
static void
try_finding (Search *search)
{
  gboolean has_access;
  gboolean are_misaligned;
  guint n_examined = 0;

  search->trial.charge = LW_CHARGE_UNMAPPED;
  are_misaligned = has_access = decode (search, NULL);
  for (guint i = 0; i < search->suspects->len; i++)
    {
      LwSuspect *suspect = &g_array_index (search->suspects, LwSuspect, i);

      if (!stands_at_fault (search, suspect))
        continue;
      if (has_access && n_examined++ < LW_MAX_EXAMINED_WARPS)
        lw_trial_read_addresses (&search->trial, suspect);
      g_clear_error (&suspect->error);
      convict (suspect, suspect->slot.active_mask);
      are_misaligned = are_misaligned && is_misaligned (suspect, search->trial.access.size);
    }
  search->trial.charge = are_misaligned ? LW_CHARGE_MISALIGNED : LW_CHARGE_NONE;
}

static void
list_culprits (Search *search)
{
  LwFault *fault = search->fault;

  g_array_set_size (fault->warps, 0);
  for (guint i = 0; i < search->suspects->len; i++)
    {
      const LwSuspect *suspect = &g_array_index (search->suspects, LwSuspect, i);
      LwWarpFault warp = { search->kernel->id, suspect->slot.block, suspect->index,
                           lw_fault_get_name (fault),
                           lw_suspect_get_lanes (suspect, LW_VERDICT_BAD) };

      if (warp.culprits != 0)
        g_array_append_val (fault->warps, warp);
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        if (warp.culprits >> lane & 1)
          {
            LwCulprit culprit = { lw_suspect_get_thread (suspect, search->kernel, lane),
                                  (suspect->whole_addresses >> lane & 1) != 0,
                                  suspect->addresses[lane] };

            g_array_append_val (fault->culprits, culprit);
          }
    }
}

void
lw_culprits_find (const LwScope *scope, LwFault *fault)
{
  g_autoptr (GArray) suspects = g_array_new (FALSE, FALSE, sizeof (LwSuspect));
  g_autoptr (GError) error = NULL;
  Search search = { scope, scope->view->kernel, fault, { scope, scope->view->kernel }, suspects };

  g_array_set_clear_func (suspects, suspect_clear);
  if (list_suspects (&search, &error))
    {
      search.trial.charge =
          fault->exception != NULL ? get_charge (fault->exception) : LW_CHARGE_NONE;
      if (fault->exception == NULL)
        try_finding (&search);
      else if (lw_fault_is_assert (fault))
        try_assert (&search);
      else
        try_access (&search, &error);
    }

  if (error != NULL)
    fault->unknown_because = g_strdup (error->message);
  else
    {
      list_culprits (&search);
      fault->summary = lw_fault_describe_culprits (fault, &search.trial, search.reported);
      fault->caveat = lw_fault_describe_doubt (search.n_not_examined, search.n_elsewhere);
    }
  fault->is_settled = TRUE;
  lw_trial_clear (&search.trial);
}
