/* Gathers the evidence: the address of each lane of a warp. */

#include "core/diagnosis/lw-suspects.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-fault.h"

/* A call is looked for behind this many inlined frames. */
#define MAX_FRAMES 16

typedef struct
{
  LwTrial *trial;
  LwSuspect *suspect;
  const LwReplay *replay;
  GArray *slots;
  GHashTable *constants;
  guint64 return_pc; /* that the replay relies on, or 0 */
  LwReplayResult results[LW_WARP_SIZE];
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

static void
read_registers (const Hearing *hearing, const LwFocus *thread, LwRegisters *registers)
{
  const guint coordinates[] = { thread->thread.x, thread->thread.y, thread->thread.z,
                                thread->block.x,  thread->block.y,  thread->block.z };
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
      registers->known[slot] =
          words[i].is_known && (slot < LW_SLOT_UR || hearing->suspect->slot.divergent_mask == 0);
      registers->values[slot] = words[i].value;
    }
  for (guint i = 0; i < G_N_ELEMENTS (coordinates); i++)
    {
      registers->known[LW_SLOT_THREAD + i] = TRUE;
      registers->values[LW_SLOT_THREAD + i] = coordinates[i];
    }
}

/* Alignment shows in the low half alone. */
static gboolean
is_enough (const LwTrial *self, LwReplayResult result)
{
  return result == LW_REPLAY_SKIPPED || result == LW_REPLAY_WHOLE ||
         (result == LW_REPLAY_LOW_HALF && self->charge == LW_CHARGE_MISALIGNED);
}

static void
hear_lane (LwJob *job, guint lane, gpointer data)
{
  Hearing *hearing = data;
  LwSuspect *suspect = hearing->suspect;
  LwFocus thread = lw_suspect_get_thread (suspect, hearing->trial->kernel, lane);
  g_autofree LwRegisters *registers = g_new0 (LwRegisters, 1);

  if (is_enough (hearing->trial, hearing->results[lane]) ||
      (hearing->return_pc != 0 &&
       get_return_pc (job, &thread, suspect->slot.pc) != hearing->return_pc))
    return;

  read_registers (hearing, &thread, registers);
  hearing->results[lane] =
      lw_replay_run (hearing->replay, registers, hearing->constants, &suspect->addresses[lane]);
}

static void
read_constants (LwTrial *self, const LwReplay *replay)
{
  g_autoptr (GArray) keys = lw_replay_list_constants (replay);

  for (guint i = 0; i < keys->len; i++)
    {
      guint32 key = g_array_index (keys, guint32, i);
      guint32 value;

      if (!g_hash_table_contains (self->constants, GUINT_TO_POINTER (key)) &&
          lw_gdb_read_constant (self->scope->job, &self->scope->context.focus, key >> 24,
                                key & 0xffffff, &value))
        g_hash_table_insert (self->constants, GUINT_TO_POINTER (key), GUINT_TO_POINTER (value));
    }
}

/* Asks the lanes that are still open. Returns the worst result among all. */
static LwReplayResult
hear (Hearing *hearing, const LwReplay *replay, gboolean in_depth)
{
  g_autoptr (GArray) slots = lw_replay_list_slots (replay, in_depth);
  LwReplayResult worst = LW_REPLAY_WHOLE;

  if (in_depth)
    read_constants (hearing->trial, replay);
  hearing->replay = replay;
  hearing->slots = slots;
  hearing->constants = in_depth ? hearing->trial->constants : NULL;
  lw_job_for_each (hearing->trial->scope->job, LW_WARP_SIZE, hear_lane, hearing);

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (!is_enough (hearing->trial, hearing->results[lane]))
      worst = MIN (worst, hearing->results[lane]);
  return worst;
}

/* A debug build makes a call of atomicAdd(), and only the caller still has the address. */
static LwReplayResult
hear_with_caller (Hearing *hearing, guint stop, LwReplayResult so_far)
{
  const LwTrial *trial = hearing->trial;
  LwContext context = { lw_warp_slot_get_focus (&hearing->suspect->slot), 0 };
  g_autoptr (GArray) caller = NULL;
  g_autoptr (LwReplay) replay = NULL;
  int index;

  hearing->return_pc = get_return_pc (trial->scope->job, &context.focus, hearing->suspect->slot.pc);
  if (hearing->return_pc != 0)
    caller = lw_gdb_disassemble_function (trial->scope->job, &context, hearing->return_pc, NULL);
  index = caller != NULL ? lw_flow_find (caller, hearing->return_pc) - 1 : -1;
  if (index < 0 || lw_flow_get_kind (caller, (guint) index) != LW_FLOW_CALL)
    return so_far;

  replay = lw_replay_new (trial->code, trial->index, stop, caller, (guint) index);
  return hear (hearing, replay, TRUE);
}

static const LwReplay *
get_replay (LwTrial *self, guint stop)
{
  if (self->replays == NULL)
    {
      self->replays = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) lw_replay_free);
      self->constants = g_hash_table_new (NULL, NULL);
    }
  if (!g_hash_table_contains (self->replays, GUINT_TO_POINTER (stop)))
    g_hash_table_insert (self->replays, GUINT_TO_POINTER (stop),
                         lw_replay_new (self->code, self->index, stop, NULL, 0));
  return g_hash_table_lookup (self->replays, GUINT_TO_POINTER (stop));
}

/* Each lane that made the access gets its address, and is good until it is judged. */
void
lw_trial_read_addresses (LwTrial *self, LwSuspect *suspect)
{
  int stop = lw_flow_find (self->code, suspect->slot.pc);
  Hearing hearing = { self, suspect };
  LwReplayResult worst = LW_REPLAY_LOST_PATH;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    hearing.results[lane] =
        suspect->slot.active_mask >> lane & 1 ? LW_REPLAY_LOST_PATH : LW_REPLAY_SKIPPED;

  if (stop >= (int) self->index)
    {
      worst = hear (&hearing, get_replay (self, (guint) stop), FALSE);
      if (worst != LW_REPLAY_WHOLE)
        worst = hear (&hearing, get_replay (self, (guint) stop), TRUE);
      if (worst != LW_REPLAY_WHOLE)
        worst = hear_with_caller (&hearing, (guint) stop, worst);
    }

  if (worst == LW_REPLAY_LOST_PATH)
    lw_fail (&suspect->error, LW_ERROR_NO_VALUE,
             _ ("The warp ran on before it stopped, and its registers no longer tell which of its "
                "threads made the access."));
  else if (worst != LW_REPLAY_WHOLE)
    lw_fail (&suspect->error, LW_ERROR_NO_VALUE,
             _ ("The registers that held the address were overwritten before the warp stopped, and "
                "it cannot be worked out from the others."));

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      suspect->verdicts[lane] =
          hearing.results[lane] == LW_REPLAY_SKIPPED ? LW_VERDICT_ABSENT : LW_VERDICT_GOOD;
      suspect->whole_addresses |= (guint32) (hearing.results[lane] == LW_REPLAY_WHOLE) << lane;
    }
}
