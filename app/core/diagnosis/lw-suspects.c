/* Works out the address of each lane of a warp, and whether it is a bad one. */

#include "core/diagnosis/lw-suspects.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-fault.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-value.h"

#define MAX_FRAMES 64
/* An address this far above a pointer, or less, can be inside what it points to. */
#define MAX_BUFFER_SIZE (G_GUINT64_CONSTANT (1) << 32)

typedef struct
{
  const LwTrial *trial;
  LwSuspect *suspect;
} Hearing;

LwFocus
lw_suspect_get_thread (const LwSuspect *self, const LwKernel *kernel, guint lane)
{
  LwFocus focus = lw_warp_slot_get_focus (&self->slot);

  focus.thread = lw_dim3_unflatten ((guint64) self->index * LW_WARP_SIZE + lane, kernel->block_dim);
  return focus;
}

guint32
lw_suspect_get_lanes (const LwSuspect *self, LwVerdict verdict)
{
  guint32 lanes = 0;

  for (guint lane = 0; self->error == NULL && lane < LW_WARP_SIZE; lane++)
    lanes |= (guint32) (self->verdicts[lane] == verdict) << lane;
  return lanes;
}

static void
pointer_clear (gpointer data)
{
  g_free (((LwPointerArgument *) data)->name);
}

static gboolean
is_mapped (const LwScope *scope, LwSpace space, guint64 offset)
{
  return lw_memory_is_readable (scope, (LwAddress){ space, offset }, 1);
}

/* Without -G the arguments have no names, but their bytes can still lead to global memory. */
static gboolean
has_readable_parameter (const LwScope *scope)
{
  static const guint starts[] = { 0x210, 0x160, 0x380 }; /* sm_90, before it, and after */

  for (guint i = 0; i < G_N_ELEMENTS (starts); i++)
    {
      guint8 bytes[64];
      guint8 valid[sizeof bytes];

      lw_memory_read (scope, (LwAddress){ LW_SPACE_PARAMETER, starts[i] }, sizeof bytes, bytes,
                      valid);
      for (guint at = 0; at < sizeof bytes; at += sizeof (guint64))
        if (valid[at] &&
            is_mapped (scope, LW_SPACE_GLOBAL, lw_number_load (LW_NUMBER_U64, bytes + at)))
          return TRUE;
    }
  return FALSE;
}

/* Finds the kernel's pointers, and through them whether a dump holds global memory at all. */
void
lw_trial_read_arguments (LwTrial *self)
{
  LwScope scope = *self->scope;
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (scope.job, &scope.context.focus, 0, MAX_FRAMES, NULL);
  g_autoptr (GPtrArray) locals = NULL;

  scope.context.frame = frames != NULL && frames->len > 0 ? (int) frames->len - 1 : 0;
  locals = lw_gdb_list_locals (scope.job, &scope.context, NULL);
  self->pointers = g_array_new (FALSE, FALSE, sizeof (LwPointerArgument));
  g_array_set_clear_func (self->pointers, pointer_clear);

  for (guint i = 0; locals != NULL && i < locals->len; i++)
    {
      const LwRawValue *local = g_ptr_array_index (locals, i);
      g_autoptr (LwValue) value = local->is_argument ? lw_evaluate (&scope, local->name) : NULL;

      if (value != NULL && value->error == NULL && value->kind == LW_VALUE_POINTER &&
          value->bits >= LW_NULL_PAGE_SIZE)
        {
          LwPointerArgument pointer = { g_strdup (local->name), value->bits,
                                        is_mapped (&scope, LW_SPACE_GLOBAL, value->bits) };

          self->has_global_memory |= pointer.is_readable;
          g_array_append_val (self->pointers, pointer);
        }
    }
  self->has_global_memory = self->has_global_memory || has_readable_parameter (self->scope);
}

void
lw_trial_clear (LwTrial *self)
{
  g_clear_pointer (&self->pointers, g_array_unref);
}

/* The argument that most likely points to the buffer around @address, or NULL. */
const LwPointerArgument *
lw_trial_find_pointer (const LwTrial *self, guint64 address)
{
  const LwPointerArgument *best = NULL;

  for (guint i = 0; self->pointers != NULL && i < self->pointers->len; i++)
    {
      const LwPointerArgument *pointer = &g_array_index (self->pointers, LwPointerArgument, i);

      if (address - pointer->address < MAX_BUFFER_SIZE &&
          (best == NULL || pointer->address > best->address))
        best = pointer;
    }
  return best;
}

/* A warp runs on after a fault, and a failed load still overwrites its destination. */
static gboolean
check_register (const LwTrial *self, guint stop, LwAccessOperand operand, GError **error)
{
  const char *name = self->access.registers[operand];

  for (guint i = self->index; name != NULL && i < stop; i++)
    if (lw_sass_may_write (g_array_index (self->code, LwInstruction, i).text, name))
      return lw_fail (
          error, LW_ERROR_NO_VALUE,
          operand == LW_OPERAND_GUARD
              ? _ ("Register %s told which threads made the access, and was overwritten before the "
                   "warp stopped.")
              : _ ("Register %s held the address, and was overwritten before the warp stopped."),
          name);
  return TRUE;
}

static gboolean
check_evidence (const LwTrial *self, LwSuspect *suspect)
{
  int stop = lw_sass_find (self->code, suspect->slot.pc);
  GError **error = &suspect->error;
  /* Alignment shows in the low half alone. */
  GError **high_error = self->charge == LW_CHARGE_MISALIGNED ? NULL : error;

  if (stop < (int) self->index || stop > (int) lw_sass_get_run_end (self->code, self->index))
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("The warp passed a branch before it stopped, so it is not known which of "
                       "its threads made the access."));

  for (LwAccessOperand operand = 0; operand < LW_OPERAND_HIGH; operand++)
    if (!check_register (self, (guint) stop, operand, error))
      return FALSE;
  suspect->has_addresses = check_register (self, (guint) stop, LW_OPERAND_HIGH, high_error) &&
                           check_register (self, (guint) stop, LW_OPERAND_UNIFORM_HIGH, high_error);
  return suspect->error == NULL;
}

/* Lanes are heard side by side, and the first to fail speaks for the warp. */
static void
keep_error (LwSuspect *suspect, GError **error)
{
  if (suspect->error == NULL)
    suspect->error = g_steal_pointer (error);
}

static void
read_lane (LwJob *job, guint lane, gpointer data)
{
  const Hearing *hearing = data;
  const LwSassAccess *access = &hearing->trial->access;
  LwSuspect *suspect = hearing->suspect;
  LwFocus thread = lw_suspect_get_thread (suspect, hearing->trial->scope->view->kernel, lane);
  g_autoptr (GError) error = NULL;
  guint32 values[LW_N_OPERANDS];

  if ((suspect->slot.active_mask >> lane & 1) == 0)
    return;

  if (!lw_gdb_read_words (job, &thread, access->registers, LW_N_OPERANDS, values, &error))
    keep_error (suspect, &error);
  else if (lw_sass_access_runs (access, values))
    {
      suspect->verdicts[lane] = LW_VERDICT_GOOD;
      suspect->addresses[lane] = lw_sass_access_get_address (access, values);
    }
}

/* Each lane that made the access gets its address, and is good until it is judged. */
void
lw_trial_read_addresses (const LwTrial *self, LwSuspect *suspect)
{
  if (check_evidence (self, suspect))
    lw_job_for_each (self->scope->job, LW_WARP_SIZE, read_lane, &(Hearing){ self, suspect });
}

static gboolean
is_reachable (const LwScope *scope, LwSpace space, guint64 address)
{
  LwAddress found;

  return space == LW_SPACE_GENERIC ? lw_memory_locate (scope, address, &found)
                                   : is_mapped (scope, space, address);
}

/* What the debugger cannot read is not always what the GPU cannot reach. */
static gboolean
check_unmapped (const LwTrial *self, const LwScope *scope, guint64 address, GError **error)
{
  const LwPointerArgument *pointer = lw_trial_find_pointer (self, address);

  if (self->charge == LW_CHARGE_OUT_OF_RANGE || address < LW_NULL_PAGE_SIZE)
    return TRUE;
  if (scope->view->pid != 0 && is_mapped (scope, LW_SPACE_HOST, address))
    return lw_fail (error, LW_ERROR_MEMORY,
                    _ ("The threads use host memory. The GPU can reach that only if it is pinned "
                       "or managed, which the debugger does not tell."));
  if (scope->view->pid == 0 && pointer != NULL && !pointer->is_readable)
    return lw_fail (error, LW_ERROR_MEMORY,
                    _ ("No GPU memory is found at `%s`. It was freed, is host memory, or was left "
                       "out of the dump."),
                    pointer->name);
  if (scope->view->pid == 0 && !self->has_global_memory)
    return lw_fail (
        error, LW_ERROR_MEMORY,
        _ ("No global memory is found, so good addresses cannot be told from bad ones."));
  return TRUE;
}

static void
judge_lane (LwJob *job, guint lane, gpointer data)
{
  const LwTrial *trial = ((Hearing *) data)->trial;
  LwSuspect *suspect = ((Hearing *) data)->suspect;
  LwScope scope = *trial->scope;
  guint64 address = suspect->addresses[lane];
  g_autoptr (GError) error = NULL;

  if (suspect->verdicts[lane] == LW_VERDICT_ABSENT)
    return;

  /* Shared memory is the block's, and local memory the thread's. */
  if (trial->access.space != LW_SPACE_GLOBAL)
    scope.context.focus = lw_suspect_get_thread (suspect, scope.view->kernel, lane);

  if (trial->charge == LW_CHARGE_MISALIGNED ? address % trial->access.size == 0
                                            : is_reachable (&scope, trial->access.space, address))
    return;
  suspect->verdicts[lane] = LW_VERDICT_BAD;
  if (trial->charge != LW_CHARGE_MISALIGNED && !check_unmapped (trial, &scope, address, &error))
    keep_error (suspect, &error);
}

/* Whether the memory behind shared and local addresses is there to be asked. */
static gboolean
has_thread_memory (const LwTrial *self, const LwSuspect *suspect)
{
  LwScope scope = *self->scope;
  guint32 stack;

  scope.context.focus = lw_warp_slot_get_focus (&suspect->slot);
  if (self->access.space != LW_SPACE_LOCAL && is_mapped (&scope, LW_SPACE_SHARED, 0))
    return TRUE;
  /* R1 is the stack pointer. */
  return self->access.space != LW_SPACE_SHARED &&
         lw_gdb_read_words (scope.job, &scope.context.focus, (const char *[]){ "R1" }, 1, &stack,
                            NULL) &&
         is_mapped (&scope, LW_SPACE_LOCAL, stack);
}

void
lw_trial_judge (const LwTrial *self, LwSuspect *suspect)
{
  if (suspect->error == NULL)
    lw_job_for_each (self->scope->job, LW_WARP_SIZE, judge_lane, &(Hearing){ self, suspect });

  if (self->charge == LW_CHARGE_OUT_OF_RANGE &&
      lw_suspect_get_lanes (suspect, LW_VERDICT_BAD) != 0 &&
      lw_suspect_get_lanes (suspect, LW_VERDICT_GOOD) == 0 && !has_thread_memory (self, suspect))
    lw_fail (
        &suspect->error, LW_ERROR_MEMORY,
        _ ("No shared or local memory is found, so good addresses cannot be told from bad ones."));
}
