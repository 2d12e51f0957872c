/* Recovers the address that each lane of a warp accessed. */

#include "core/diagnosis/lw-candidate-warps.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/gdb/lw-gdb-kernel.h"

/* A call is looked for behind this many inlined frames. */
#define MAX_FRAMES 16
/* How many instructions before the access a replay starts: at first, and if that is not enough. */
#define SHORT_LEAD 16
#define LONG_LEAD 2048

typedef struct
{
  LwAccessAnalysis *analysis;
  LwCandidateWarp *candidate;
  LwReplayResult results[LW_WARP_SIZE];

  guint32 lanes;     /* that are being replayed */
  guint64 pc;        /* of those lanes */
  guint64 return_pc; /* that the replay relies on, or 0 */
  const LwReplay *replay;
  GArray *slots; /* to read; NULL for none */
  gboolean reads_constants;
} WarpContext;

LwFocus
lw_candidate_warp_get_thread (const LwCandidateWarp *self, const LwKernel *kernel, guint lane)
{
  return lw_warp_slot_get_lane_focus (&self->slot, kernel->block_dim, lane);
}

guint32
lw_candidate_warp_get_lanes (const LwCandidateWarp *self, LwLaneResult result)
{
  guint32 lanes = 0;

  for (guint lane = 0; self->error == NULL && lane < LW_WARP_SIZE; lane++)
    lanes |= (guint32) (self->lane_results[lane] == result) << lane;
  return lanes;
}

void
lw_candidate_warp_mark_faulting (LwCandidateWarp *self, guint32 lanes)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (lanes >> lane & 1)
      self->lane_results[lane] = LW_LANE_RESULT_BAD;
}

void
lw_access_analysis_clear (LwAccessAnalysis *self)
{
  g_clear_pointer (&self->pointers, g_array_unref);
  g_clear_pointer (&self->replays, g_hash_table_unref);
  g_clear_pointer (&self->constants, g_hash_table_unref);
  g_clear_pointer (&self->positions, g_hash_table_unref);
  g_clear_pointer (&self->pages, g_hash_table_unref);
  g_clear_pointer (&self->forecast, lw_replay_free);
  g_clear_pointer (&self->trace, lw_trace_free);
  g_clear_pointer (&self->maps, g_hash_table_unref);
}

/* Turns to the side of a copy that is in shared memory. FALSE for any other access. */
static gboolean
take_other_side (LwAccessAnalysis *self)
{
  LwSassAccess other;

  if (!lw_sass_parse_other_access (lw_flow_get_text (self->code, self->index), &other))
    return FALSE;
  self->access = other;
  g_hash_table_remove_all (self->replays);
  if (self->forecast != NULL)
    lw_replay_set_access (self->forecast, &other);
  return TRUE;
}

void
lw_access_analysis_prepare (LwAccessAnalysis *self)
{
  self->replays = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) lw_replay_free);
  self->constants = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->positions = g_hash_table_new (NULL, NULL);
  self->pages = g_hash_table_new (NULL, NULL);
  lw_gdb_get_cluster_dim (self->scope->job, self->kernel, &self->scope->context.focus,
                          &self->cluster_dim);
  if (self->index <= LONG_LEAD && lw_flow_is_kernel (self->code))
    self->forecast = lw_replay_new_forecast (self->code, self->index);
  if (self->fault_kind == LW_FAULT_KIND_OUT_OF_RANGE)
    take_other_side (self);
}

LwAccessPosition
lw_access_analysis_locate (LwAccessAnalysis *self, guint64 pc)
{
  int index = lw_flow_find (self->code, pc);
  gpointer key = GINT_TO_POINTER (index);
  guint position = 0;

  if (index < 0)
    return LW_ACCESS_POSITION_OUTSIDE;
  if (g_hash_table_contains (self->positions, key))
    return GPOINTER_TO_UINT (g_hash_table_lookup (self->positions, key));

  if ((guint) index == self->index || lw_flow_leads (self->code, (guint) index, self->index, -1))
    position |= LW_ACCESS_POSITION_BEFORE;
  if (lw_flow_leads (self->code, self->index, (guint) index, -1))
    position |= LW_ACCESS_POSITION_AFTER;
  g_hash_table_insert (self->positions, key, GUINT_TO_POINTER (position));
  return position;
}

/* 0 in a kernel. Inlined frames have the PC of the frame inside them. */
static guint64
get_return_pc (LwJob *job, const LwFocus *thread, guint64 pc)
{
  g_autoptr (GPtrArray) frames = lw_gdb_list_frames (job, thread, 0, MAX_FRAMES, NULL);

  for (guint i = 0; frames != NULL && i < frames->len; i++)
    if (((LwFrame *) g_ptr_array_index (frames, i))->pc != pc)
      return ((LwFrame *) g_ptr_array_index (frames, i))->pc;
  return 0;
}

gboolean
lw_kernel_get_size_constant (const LwKernel *kernel, guint32 key, guint32 *value)
{
  const guint block[] = { kernel->block_dim.x, kernel->block_dim.y, kernel->block_dim.z };
  const guint grid[] = { kernel->grid_dim.x, kernel->grid_dim.y, kernel->grid_dim.z };
  const LwGpuGeneration *generation = kernel->generation;

  for (guint i = 0; i < G_N_ELEMENTS (block); i++)
    {
      guint32 first = key - i * sizeof (guint32);
      gboolean is_block = first == generation->block_dim;

      if (first != LW_OFFSET_UNKNOWN &&
          (is_block || (first == generation->grid_dim && kernel->grid_origin != LW_GRID_AT_LEAST)))
        {
          *value = is_block ? block[i] : grid[i];
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
read_constant (guint32 key, guint32 *value, gpointer data)
{
  LwAccessAnalysis *self = data;
  LwWord *word = g_hash_table_lookup (self->constants, GUINT_TO_POINTER (key));

  if (word == NULL)
    {
      word = g_new0 (LwWord, 1);
      word->is_known = lw_gdb_read_constant (self->scope->job, &self->scope->context.focus,
                                             key >> 24, key & 0xffffff, &word->value) ||
                       lw_kernel_get_size_constant (self->kernel, key, &word->value);
      g_hash_table_insert (self->constants, GUINT_TO_POINTER (key), word);
    }
  *value = word->value;
  return word->is_known;
}

static void
read_registers (const WarpContext *warp_context,
                const LwFocus *thread,
                LwRegisterSnapshot *snapshot)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree LwWord *words = g_new0 (LwWord, warp_context->slots->len);

  for (guint i = 0; i < warp_context->slots->len; i++)
    {
      g_ptr_array_add (names, lw_slot_to_string (g_array_index (warp_context->slots, int, i)));
      words[i].name = g_ptr_array_index (names, i);
    }
  if (names->len > 0)
    lw_gdb_read_words (warp_context->analysis->scope->job, thread, words, names->len, NULL);

  for (guint i = 0; i < names->len; i++)
    {
      int slot = g_array_index (warp_context->slots, int, i);

      /* The warp's other lanes, wherever they went, share its uniform registers. */
      snapshot->known[slot] =
          words[i].is_known &&
          (slot < LW_SLOT_UR || warp_context->candidate->slot.divergent_mask == 0);
      snapshot->values[slot] = words[i].value;
    }
}

static void
add_coordinates (const LwAccessAnalysis *self,
                 const LwFocus *thread,
                 guint lane,
                 LwRegisterSnapshot *snapshot)
{
  const guint coordinates[] = { thread->thread.x,
                                thread->thread.y,
                                thread->thread.z,
                                thread->block.x,
                                thread->block.y,
                                thread->block.z,
                                lane };

  for (guint i = 0; i < G_N_ELEMENTS (coordinates); i++)
    {
      snapshot->known[LW_SLOT_THREAD + i] = TRUE;
      snapshot->values[LW_SLOT_THREAD + i] = coordinates[i];
    }
  snapshot->known[LW_SLOT_RANK] = lw_dim3_volume (self->cluster_dim) > 0;
  if (snapshot->known[LW_SLOT_RANK])
    snapshot->values[LW_SLOT_RANK] = lw_block_rank_of (thread->block, self->cluster_dim);
}

/* Alignment shows in the low half alone. */
static gboolean
is_enough (const LwAccessAnalysis *self, LwReplayResult result)
{
  return result == LW_REPLAY_SKIPPED || result == LW_REPLAY_WHOLE ||
         (result == LW_REPLAY_LOW_HALF && self->fault_kind == LW_FAULT_KIND_MISALIGNED);
}

static guint32
get_open_lanes (const WarpContext *warp_context, guint32 lanes)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (is_enough (warp_context->analysis, warp_context->results[lane]))
      lanes &= ~(1U << lane);
  return lanes;
}

static void
replay_lane (LwJob *job, guint lane, gpointer data)
{
  WarpContext *warp_context = data;
  LwFocus thread =
      lw_candidate_warp_get_thread (warp_context->candidate, warp_context->analysis->kernel, lane);
  g_autofree LwRegisterSnapshot *snapshot = g_new0 (LwRegisterSnapshot, 1);
  LwReplayResult result;
  guint64 address = 0;

  if (!(warp_context->lanes >> lane & 1) ||
      (warp_context->return_pc != 0 &&
       get_return_pc (job, &thread, warp_context->pc) != warp_context->return_pc))
    return;

  if (warp_context->slots != NULL)
    read_registers (warp_context, &thread, snapshot);
  add_coordinates (warp_context->analysis, &thread, lane, snapshot);
  snapshot->read_constant = warp_context->reads_constants ? read_constant : NULL;
  snapshot->data = warp_context->analysis;

  result = lw_replay_run (warp_context->replay, snapshot, &address);
  if (result > warp_context->results[lane])
    {
      warp_context->results[lane] = result;
      warp_context->candidate->addresses[lane] = address;
    }
}

/* Replays the lanes that have no result yet, and keeps those that still have none. Takes @slots. */
static void
replay_open_lanes (WarpContext *warp_context,
                   const LwReplay *replay,
                   GArray *slots,
                   gboolean reads_constants)
{
  LwJob *job = warp_context->analysis->scope->job;
  guint32 lanes = warp_context->lanes;

  warp_context->replay = replay;
  warp_context->slots = slots;
  warp_context->reads_constants = reads_constants;

  /* One goes ahead, and fetches the constants for all. */
  if (reads_constants)
    {
      replay_lane (job, (guint) g_bit_nth_lsf (lanes, -1), warp_context);
      warp_context->lanes &= lanes - 1;
    }
  lw_job_for_each (job, LW_WARP_SIZE, replay_lane, warp_context);
  warp_context->lanes = get_open_lanes (warp_context, lanes);
  g_clear_pointer (&warp_context->slots, g_array_unref);
}

/* A debug build makes a call of atomicAdd(), and only the caller still has the address. */
static void
replay_with_caller (WarpContext *warp_context, guint stop)
{
  const LwAccessAnalysis *analysis = warp_context->analysis;
  LwContext context = { lw_candidate_warp_get_thread (
      warp_context->candidate, analysis->kernel, (guint) g_bit_nth_lsf (warp_context->lanes, -1)) };
  guint64 return_pc = get_return_pc (analysis->scope->job, &context.focus, warp_context->pc);
  const GArray *caller =
      return_pc != 0 ? lw_gpu_code_get_function (analysis->scope->view->caches->code,
                                                 analysis->scope->job, &context.focus, return_pc)
                     : NULL;
  int call = caller != NULL ? lw_flow_find (caller, return_pc) - 1 : -1;
  g_autoptr (LwReplay) replay = NULL;

  if (call < 0 || lw_flow_get_kind (caller, (guint) call) != LW_FLOW_CALL)
    return;

  replay = lw_replay_new (analysis->code, analysis->index, stop, LONG_LEAD, caller, (guint) call);
  lw_replay_set_access (replay, &analysis->access);
  warp_context->return_pc = return_pc;
  replay_open_lanes (warp_context, replay, lw_replay_list_slots (replay, TRUE), TRUE);
  warp_context->return_pc = 0;
}

static const LwReplay *
get_replay (LwAccessAnalysis *self, guint stop, gboolean in_depth)
{
  gpointer key = GUINT_TO_POINTER (2 * stop + (guint) in_depth);
  LwReplay *replay = g_hash_table_lookup (self->replays, key);

  if (replay == NULL)
    {
      replay =
          lw_replay_new (self->code, self->index, stop, in_depth ? LONG_LEAD : SHORT_LEAD, NULL, 0);
      lw_replay_set_access (replay, &self->access);
      g_hash_table_insert (self->replays, key, replay);
    }
  return replay;
}

static void
replay_at (WarpContext *warp_context, guint stop, gboolean in_depth)
{
  const LwReplay *replay = get_replay (warp_context->analysis, stop, in_depth);

  replay_open_lanes (warp_context, replay, lw_replay_list_slots (replay, in_depth), in_depth);
}

void
lw_access_analysis_start_lane (LwAccessAnalysis *self,
                               const LwCandidateWarp *candidate,
                               guint lane,
                               LwRegisterSnapshot *snapshot)
{
  LwFocus thread = lw_candidate_warp_get_thread (candidate, self->kernel, lane);

  *snapshot = (LwRegisterSnapshot){ .read_constant = read_constant, .data = self };
  add_coordinates (self, &thread, lane, snapshot);
}

LwTruth
lw_access_analysis_recall (LwAccessAnalysis *self,
                           LwCandidateWarp *candidate,
                           guint lane,
                           guint64 pc,
                           LwRegisterSnapshot *before)
{
  LwFocus thread = lw_candidate_warp_get_thread (candidate, self->kernel, lane);
  int stop = lw_flow_find (self->code, pc);
  g_autoptr (GArray) slots = NULL;
  LwRegisterSnapshot at_stop;
  const LwReplay *replay;

  if (stop < (int) self->index || (stop == (int) self->index && pc != self->stop_pc))
    return LW_TRUTH_UNKNOWN;

  replay = get_replay (self, (guint) stop, TRUE);
  slots = lw_replay_list_slots (replay, TRUE);
  lw_access_analysis_start_lane (self, candidate, lane, &at_stop);
  read_registers (&(WarpContext){ self, candidate, .slots = slots }, &thread, &at_stop);
  /* A uniform predicate can stand for one lane's condition, and would make it that of all. */
  memset (at_stop.known + LW_SLOT_UP, FALSE, LW_SLOT_THREAD - LW_SLOT_UP);
  return lw_replay_recall (replay, &at_stop, before);
}

/* For lanes whose registers are gone or tell nothing, and which are not still to come. */
static void
replay_forecast (WarpContext *warp_context)
{
  if (warp_context->lanes != 0 && warp_context->analysis->forecast != NULL)
    replay_open_lanes (warp_context, warp_context->analysis->forecast, NULL, TRUE);
}

/* Tries the cheapest replay first, for @lanes, which are all at @pc. */
static void
replay_group (WarpContext *warp_context, guint32 lanes, guint64 pc)
{
  LwAccessAnalysis *analysis = warp_context->analysis;
  LwAccessPosition position = lw_access_analysis_locate (analysis, pc);
  int stop = lw_flow_find (analysis->code, pc);
  gboolean is_at_fault = pc == analysis->stop_pc;
  gboolean is_past = stop > (int) analysis->index || (stop == (int) analysis->index && is_at_fault);

  warp_context->lanes = lanes;
  warp_context->pc = pc;
  if (position & LW_ACCESS_POSITION_BEFORE && !is_at_fault)
    warp_context->candidate->pending_lanes |= lanes;

  if (!(position & (LW_ACCESS_POSITION_AFTER | LW_ACCESS_POSITION_OUTSIDE)) &&
      !(is_at_fault && stop == (int) analysis->index))
    {
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        if (lanes >> lane & 1)
          warp_context->results[lane] = LW_REPLAY_SKIPPED;
      return;
    }

  if (is_past)
    replay_at (warp_context, (guint) stop, FALSE);
  if (is_past && warp_context->lanes != 0 && analysis->n_replayed++ < LW_MAX_REPLAYED_WARPS)
    {
      replay_at (warp_context, (guint) stop, TRUE);
      if (warp_context->lanes != 0)
        replay_with_caller (warp_context, (guint) stop);
    }
  if (position == LW_ACCESS_POSITION_AFTER ||
      (position == LW_ACCESS_POSITION_OUTSIDE && is_at_fault))
    replay_forecast (warp_context);
}

/* The hardware may have turned to another part of the warp since the fault. */
static void
replay_diverged (WarpContext *warp_context)
{
  const LwWarpSlot *slot = &warp_context->candidate->slot;
  LwWarp warp;

  if (slot->divergent_mask == 0 || !lw_gdb_read_slot (warp_context->analysis->scope->job, slot,
                                                      warp_context->analysis->kernel, &warp, NULL))
    return;

  for (guint32 left = slot->divergent_mask, lanes; left != 0; left &= ~lanes)
    {
      guint64 pc = warp.lanes[g_bit_nth_lsf (left, -1)].pc;

      lanes = 0;
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        lanes |= left & (guint32) (warp.lanes[lane].pc == pc) << lane;
      replay_group (warp_context, lanes, pc);
    }
}

static guint32
get_exited_lanes (const LwAccessAnalysis *self, const LwCandidateWarp *candidate)
{
  guint64 n_launched =
      lw_dim3_volume (self->kernel->block_dim) - (guint64) candidate->index * LW_WARP_SIZE;
  guint32 launched = n_launched < LW_WARP_SIZE ? (1U << n_launched) - 1 : G_MAXUINT32;

  return launched & ~(candidate->slot.active_mask | candidate->slot.divergent_mask);
}

/* Whether all lanes that made the access together must still be together at @pc. */
static gboolean
is_straight (const LwAccessAnalysis *self, guint64 pc)
{
  int stop = lw_flow_find (self->code, pc);

  for (int i = (int) self->index; i < stop; i++)
    if (lw_flow_get_kind (self->code, (guint) i) != LW_FLOW_PLAIN)
      return FALSE;
  return stop >= (int) self->index;
}

gboolean
lw_access_analysis_can_predict (LwAccessAnalysis *self, const LwCandidateWarp *candidate)
{
  guint64 pc = candidate->slot.pc;
  gboolean is_at_access = pc == self->stop_pc && lw_flow_find (self->code, pc) == (int) self->index;

  /* In a loop, the position is both before and after. */
  return self->forecast != NULL && !lw_access_analysis_is_bulk (self) &&
         candidate->slot.divergent_mask == 0 &&
         lw_access_analysis_locate (self, pc) ==
             (is_at_access ? LW_ACCESS_POSITION_BEFORE : LW_ACCESS_POSITION_AFTER) &&
         (get_exited_lanes (self, candidate) == 0 || is_straight (self, pc));
}

LwReplayResult
lw_access_analysis_predict (LwAccessAnalysis *self,
                            const LwCandidateWarp *candidate,
                            guint lane,
                            guint64 *address)
{
  LwRegisterSnapshot snapshot;

  lw_access_analysis_start_lane (self, candidate, lane, &snapshot);
  return lw_replay_run (self->forecast, &snapshot, address);
}

static void
explain_loss (const WarpContext *warp_context, guint32 lanes)
{
  LwReplayResult worst = LW_REPLAY_WHOLE;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (lanes >> lane & 1)
      worst = MIN (worst, warp_context->results[lane]);

  if (worst == LW_REPLAY_LOST_PATH)
    lw_fail (&warp_context->candidate->error, LW_ERROR_NO_VALUE,
             _ ("The warp kept running after the fault, and its registers no longer show which of "
                "its threads made the access."));
  else
    lw_fail (&warp_context->candidate->error, LW_ERROR_NO_VALUE,
             _ ("The registers that held the address were overwritten before the warp stopped, and "
                "it cannot be derived from the others."));
}

static void
read_lanes (LwAccessAnalysis *self, LwCandidateWarp *candidate)
{
  const LwWarpSlot *slot = &candidate->slot;
  guint32 exited = get_exited_lanes (self, candidate);
  WarpContext warp_context = { self, candidate };

  replay_group (&warp_context, slot->active_mask, slot->pc);
  if (get_open_lanes (&warp_context, slot->active_mask) != 0)
    explain_loss (&warp_context, get_open_lanes (&warp_context, slot->active_mask));
  else
    {
      replay_diverged (&warp_context);
      warp_context.lanes = is_straight (self, slot->pc) ? 0 : exited;
      replay_forecast (&warp_context);
      candidate->lost_lanes =
          warp_context.lanes | get_open_lanes (&warp_context, slot->divergent_mask);
    }

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      LwReplayResult result = warp_context.results[lane];

      candidate->lane_results[lane] = is_enough (self, result) && result != LW_REPLAY_SKIPPED
                                          ? LW_LANE_RESULT_GOOD
                                          : LW_LANE_RESULT_ABSENT;
      candidate->whole_addresses |= (guint32) (result == LW_REPLAY_WHOLE) << lane;
    }
}

static gboolean
has_misaligned_lane (const LwAccessAnalysis *self, const LwCandidateWarp *candidate)
{
  for (guint lane = 0; candidate->error == NULL && lane < LW_WARP_SIZE; lane++)
    if (candidate->lane_results[lane] != LW_LANE_RESULT_ABSENT &&
        candidate->addresses[lane] % self->access.alignment != 0)
      return TRUE;
  return FALSE;
}

/* Either side of a copy can be misaligned. The warp that is read first shows which. */
void
lw_access_analysis_read_addresses (LwAccessAnalysis *self, LwCandidateWarp *candidate)
{
  void (*read) (LwAccessAnalysis *, LwCandidateWarp *) =
      lw_access_analysis_is_bulk (self) ? lw_access_analysis_read_copies : read_lanes;

  read (self, candidate);
  if (!self->has_chosen_side && self->fault_kind == LW_FAULT_KIND_MISALIGNED &&
      !has_misaligned_lane (self, candidate) && take_other_side (self))
    {
      g_clear_error (&candidate->error);
      *candidate = (LwCandidateWarp){ candidate->slot, candidate->order, candidate->index };
      read (self, candidate);
    }
  self->has_chosen_side = TRUE;
}
