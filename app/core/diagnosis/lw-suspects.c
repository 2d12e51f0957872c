/* Gathers the evidence: the address of each lane of a warp. */

#include "core/diagnosis/lw-suspects.h"

#include <glib/gi18n.h>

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
  LwTrial *trial;
  LwSuspect *suspect;
  LwReplayResult results[LW_WARP_SIZE];

  guint32 lanes;     /* that are being heard */
  guint64 pc;        /* where those stand */
  guint64 return_pc; /* that the replay relies on, or 0 */
  const LwReplay *replay;
  GArray *slots; /* to read; NULL for none */
  gboolean reads_constants;
} Hearing;

LwFocus
lw_suspect_get_thread (const LwSuspect *self, const LwKernel *kernel, guint lane)
{
  return lw_warp_slot_get_lane_focus (&self->slot, kernel->block_dim, lane);
}

guint32
lw_suspect_get_lanes (const LwSuspect *self, LwVerdict verdict)
{
  guint32 lanes = 0;

  for (guint lane = 0; self->error == NULL && lane < LW_WARP_SIZE; lane++)
    lanes |= (guint32) (self->verdicts[lane] == verdict) << lane;
  return lanes;
}

void
lw_trial_clear (LwTrial *self)
{
  g_clear_pointer (&self->code, g_array_unref);
  g_clear_pointer (&self->pointers, g_array_unref);
  g_clear_pointer (&self->replays, g_hash_table_unref);
  g_clear_pointer (&self->constants, g_hash_table_unref);
  g_clear_pointer (&self->stations, g_hash_table_unref);
  g_clear_pointer (&self->forecast, lw_replay_free);
}

/* Call it once the instruction is known. */
void
lw_trial_open (LwTrial *self)
{
  self->replays = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) lw_replay_free);
  self->constants = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->stations = g_hash_table_new (NULL, NULL);
  lw_gdb_get_cluster_dim (self->scope->job, self->kernel, &self->scope->context.focus,
                          &self->cluster_dim);
  if (self->index <= LONG_LEAD && lw_flow_is_kernel (self->code))
    self->forecast = lw_replay_new_forecast (self->code, self->index);
}

/* Where @pc is, as seen from the access. */
LwStation
lw_trial_locate (LwTrial *self, guint64 pc)
{
  int index = lw_flow_find (self->code, pc);
  gpointer key = GINT_TO_POINTER (index);
  guint station = 0;

  if (index < 0)
    return LW_STATION_OUTSIDE;
  if (g_hash_table_contains (self->stations, key))
    return GPOINTER_TO_UINT (g_hash_table_lookup (self->stations, key));

  if ((guint) index == self->index || lw_flow_leads (self->code, (guint) index, self->index, -1))
    station |= LW_STATION_BEFORE;
  if (lw_flow_leads (self->code, self->index, (guint) index, -1))
    station |= LW_STATION_AFTER;
  g_hash_table_insert (self->stations, key, GUINT_TO_POINTER (station));
  return station;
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

static gboolean
read_constant (guint32 key, guint32 *value, gpointer data)
{
  LwTrial *self = data;
  LwWord *word = g_hash_table_lookup (self->constants, GUINT_TO_POINTER (key));

  if (word == NULL)
    {
      word = g_new0 (LwWord, 1);
      word->is_known = lw_gdb_read_constant (self->scope->job, &self->scope->context.focus,
                                             key >> 24, key & 0xffffff, &word->value);
      g_hash_table_insert (self->constants, GUINT_TO_POINTER (key), word);
    }
  *value = word->value;
  return word->is_known;
}

static void
read_registers (const Hearing *hearing, const LwFocus *thread, LwEvidence *evidence)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree LwWord *words = g_new0 (LwWord, hearing->slots->len);

  for (guint i = 0; i < hearing->slots->len; i++)
    {
      g_ptr_array_add (names, lw_slot_to_string (g_array_index (hearing->slots, int, i)));
      words[i].name = g_ptr_array_index (names, i);
    }
  if (names->len > 0)
    lw_gdb_read_words (hearing->trial->scope->job, thread, words, names->len, NULL);

  for (guint i = 0; i < names->len; i++)
    {
      int slot = g_array_index (hearing->slots, int, i);

      /* The warp's other lanes, wherever they went, share its uniform registers. */
      evidence->known[slot] =
          words[i].is_known && (slot < LW_SLOT_UR || hearing->suspect->slot.divergent_mask == 0);
      evidence->values[slot] = words[i].value;
    }
}

static void
add_coordinates (const LwTrial *self, const LwFocus *thread, guint lane, LwEvidence *evidence)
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
      evidence->known[LW_SLOT_THREAD + i] = TRUE;
      evidence->values[LW_SLOT_THREAD + i] = coordinates[i];
    }
  evidence->known[LW_SLOT_RANK] = lw_dim3_volume (self->cluster_dim) > 0;
  if (evidence->known[LW_SLOT_RANK])
    evidence->values[LW_SLOT_RANK] = lw_block_rank_of (thread->block, self->cluster_dim);
}

/* Alignment shows in the low half alone. */
static gboolean
is_enough (const LwTrial *self, LwReplayResult result)
{
  return result == LW_REPLAY_SKIPPED || result == LW_REPLAY_WHOLE ||
         (result == LW_REPLAY_LOW_HALF && self->charge == LW_CHARGE_MISALIGNED);
}

static guint32
get_open_lanes (const Hearing *hearing, guint32 lanes)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (is_enough (hearing->trial, hearing->results[lane]))
      lanes &= ~(1U << lane);
  return lanes;
}

static void
hear_lane (LwJob *job, guint lane, gpointer data)
{
  Hearing *hearing = data;
  LwFocus thread = lw_suspect_get_thread (hearing->suspect, hearing->trial->kernel, lane);
  g_autofree LwEvidence *evidence = g_new0 (LwEvidence, 1);
  LwReplayResult result;
  guint64 address = 0;

  if (!(hearing->lanes >> lane & 1) ||
      (hearing->return_pc != 0 && get_return_pc (job, &thread, hearing->pc) != hearing->return_pc))
    return;

  if (hearing->slots != NULL)
    read_registers (hearing, &thread, evidence);
  add_coordinates (hearing->trial, &thread, lane, evidence);
  evidence->read_constant = hearing->reads_constants ? read_constant : NULL;
  evidence->data = hearing->trial;

  result = lw_replay_run (hearing->replay, evidence, &address);
  if (result > hearing->results[lane])
    {
      hearing->results[lane] = result;
      hearing->suspect->addresses[lane] = address;
    }
}

/* Asks the lanes that are still open, and leaves those that remain so. Takes @slots. */
static void
hear (Hearing *hearing, const LwReplay *replay, GArray *slots, gboolean reads_constants)
{
  LwJob *job = hearing->trial->scope->job;
  guint32 lanes = hearing->lanes;

  hearing->replay = replay;
  hearing->slots = slots;
  hearing->reads_constants = reads_constants;

  /* One goes ahead, and fetches the constants for all. */
  if (reads_constants)
    {
      hear_lane (job, (guint) g_bit_nth_lsf (lanes, -1), hearing);
      hearing->lanes &= lanes - 1;
    }
  lw_job_for_each (job, LW_WARP_SIZE, hear_lane, hearing);
  hearing->lanes = get_open_lanes (hearing, lanes);
  g_clear_pointer (&hearing->slots, g_array_unref);
}

/* A debug build makes a call of atomicAdd(), and only the caller still has the address. */
static void
hear_with_caller (Hearing *hearing, guint stop)
{
  const LwTrial *trial = hearing->trial;
  LwContext context = { lw_suspect_get_thread (hearing->suspect, trial->kernel,
                                               (guint) g_bit_nth_lsf (hearing->lanes, -1)) };
  guint64 return_pc = get_return_pc (trial->scope->job, &context.focus, hearing->pc);
  g_autoptr (GArray) caller =
      return_pc != 0 ? lw_gdb_disassemble_function (trial->scope->job, &context, return_pc, NULL)
                     : NULL;
  int call = caller != NULL ? lw_flow_find (caller, return_pc) - 1 : -1;
  g_autoptr (LwReplay) replay = NULL;

  if (call < 0 || lw_flow_get_kind (caller, (guint) call) != LW_FLOW_CALL)
    return;

  replay = lw_replay_new (trial->code, trial->index, stop, LONG_LEAD, caller, (guint) call);
  hearing->return_pc = return_pc;
  hear (hearing, replay, lw_replay_list_slots (replay, TRUE), TRUE);
  hearing->return_pc = 0;
}

static void
hear_at (Hearing *hearing, guint stop, gboolean in_depth)
{
  LwTrial *trial = hearing->trial;
  gpointer key = GUINT_TO_POINTER (2 * stop + (guint) in_depth);
  LwReplay *replay = g_hash_table_lookup (trial->replays, key);

  if (replay == NULL)
    {
      replay = lw_replay_new (trial->code, trial->index, stop, in_depth ? LONG_LEAD : SHORT_LEAD,
                              NULL, 0);
      g_hash_table_insert (trial->replays, key, replay);
    }
  hear (hearing, replay, lw_replay_list_slots (replay, in_depth), in_depth);
}

/* For lanes whose registers are gone or tell nothing, and which are not still to come. */
static void
hear_forecast (Hearing *hearing)
{
  if (hearing->lanes != 0 && hearing->trial->forecast != NULL)
    hear (hearing, hearing->trial->forecast, NULL, TRUE);
}

/* Tries the cheapest evidence first, for @lanes, which all stand at @pc. */
static void
hear_group (Hearing *hearing, guint32 lanes, guint64 pc)
{
  LwTrial *trial = hearing->trial;
  LwStation station = lw_trial_locate (trial, pc);
  int stop = lw_flow_find (trial->code, pc);
  gboolean is_at_fault = pc == trial->stop_pc;
  gboolean is_past = stop > (int) trial->index || (stop == (int) trial->index && is_at_fault);

  hearing->lanes = lanes;
  hearing->pc = pc;
  if (station & LW_STATION_BEFORE && !is_at_fault)
    hearing->suspect->pending_lanes |= lanes;

  if (!(station & (LW_STATION_AFTER | LW_STATION_OUTSIDE)) &&
      !(is_at_fault && stop == (int) trial->index))
    {
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        if (lanes >> lane & 1)
          hearing->results[lane] = LW_REPLAY_SKIPPED;
      return;
    }

  if (is_past)
    hear_at (hearing, (guint) stop, FALSE);
  if (is_past && hearing->lanes != 0 && trial->n_replayed++ < LW_MAX_REPLAYED_WARPS)
    {
      hear_at (hearing, (guint) stop, TRUE);
      if (hearing->lanes != 0)
        hear_with_caller (hearing, (guint) stop);
    }
  if (station == LW_STATION_AFTER || (station == LW_STATION_OUTSIDE && is_at_fault))
    hear_forecast (hearing);
}

/* The hardware may have turned to another part of the warp since the fault. */
static void
hear_diverged (Hearing *hearing)
{
  const LwWarpSlot *slot = &hearing->suspect->slot;
  LwWarp warp;

  if (slot->divergent_mask == 0 ||
      !lw_gdb_read_slot (hearing->trial->scope->job, slot, hearing->trial->kernel, &warp, NULL))
    return;

  for (guint32 left = slot->divergent_mask, lanes; left != 0; left &= ~lanes)
    {
      guint64 pc = warp.lanes[g_bit_nth_lsf (left, -1)].pc;

      lanes = 0;
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        lanes |= left & (guint32) (warp.lanes[lane].pc == pc) << lane;
      hear_group (hearing, lanes, pc);
    }
}

static guint32
get_exited_lanes (const LwTrial *self, const LwSuspect *suspect)
{
  guint64 n_launched =
      lw_dim3_volume (self->kernel->block_dim) - (guint64) suspect->index * LW_WARP_SIZE;
  guint32 launched = n_launched < LW_WARP_SIZE ? (1U << n_launched) - 1 : G_MAXUINT32;

  return launched & ~(suspect->slot.active_mask | suspect->slot.divergent_mask);
}

/* Whether all lanes that made the access together must still be together at @pc. */
static gboolean
is_straight (const LwTrial *self, guint64 pc)
{
  int stop = lw_flow_find (self->code, pc);

  for (int i = (int) self->index; i < stop; i++)
    if (lw_flow_get_kind (self->code, (guint) i) != LW_FLOW_PLAIN)
      return FALSE;
  return stop >= (int) self->index;
}

static void
explain_loss (const Hearing *hearing, guint32 lanes)
{
  LwReplayResult worst = LW_REPLAY_WHOLE;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (lanes >> lane & 1)
      worst = MIN (worst, hearing->results[lane]);

  if (worst == LW_REPLAY_LOST_PATH)
    lw_fail (&hearing->suspect->error, LW_ERROR_NO_VALUE,
             _ ("The warp ran on before it stopped, and its registers no longer tell which of its "
                "threads made the access."));
  else
    lw_fail (&hearing->suspect->error, LW_ERROR_NO_VALUE,
             _ ("The registers that held the address were overwritten before the warp stopped, and "
                "it cannot be worked out from the others."));
}

/* Each lane that made the access gets its address, and is good until it is judged. */
void
lw_trial_read_addresses (LwTrial *self, LwSuspect *suspect)
{
  const LwWarpSlot *slot = &suspect->slot;
  guint32 exited = get_exited_lanes (self, suspect);
  Hearing hearing = { self, suspect };

  hear_group (&hearing, slot->active_mask, slot->pc);
  if (get_open_lanes (&hearing, slot->active_mask) != 0)
    explain_loss (&hearing, get_open_lanes (&hearing, slot->active_mask));
  else
    {
      hear_diverged (&hearing);
      hearing.lanes = is_straight (self, slot->pc) ? 0 : exited;
      hear_forecast (&hearing);
      suspect->lost_lanes = hearing.lanes | get_open_lanes (&hearing, slot->divergent_mask);
    }

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      LwReplayResult result = hearing.results[lane];

      suspect->verdicts[lane] = is_enough (self, result) && result != LW_REPLAY_SKIPPED
                                    ? LW_VERDICT_GOOD
                                    : LW_VERDICT_ABSENT;
      suspect->whole_addresses |= (guint32) (result == LW_REPLAY_WHOLE) << lane;
    }
}
