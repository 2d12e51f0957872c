#include "simulated-gpu.h"

#include <string.h>

#include "core/gdb/lw-gdb-code.h"

#define FUNCTION_SPACING 0x10000
#define INSTRUCTION_SIZE 16
#define ETERNITY 1000

guint64
sim_address (guint function, guint index)
{
  return (function + 1) * FUNCTION_SPACING + index * INSTRUCTION_SIZE;
}

LwFocus
sim_thread (guint warp)
{
  return (LwFocus){ TRUE, .block = { warp / SIM_WARPS_PER_BLOCK },
                    .thread = { warp % SIM_WARPS_PER_BLOCK * LW_WARP_SIZE } };
}

static guint
warp_of (const LwFocus *thread)
{
  return thread->block.x * SIM_WARPS_PER_BLOCK + thread->thread.x / LW_WARP_SIZE;
}

static guint
last_number (const char *text)
{
  return (guint) g_ascii_strtoull (strrchr (text, ' ') + 1, NULL, 0);
}

/* Writes it as the disassembler would. The guard's number names the warp. */
static char *
assemble (guint function, const char *text)
{
  GString *result = g_string_new (text);

  g_string_replace (result, "@W", "@P", 0);
  if (strstr (text, "BRA") != NULL)
    {
      g_string_truncate (result, (gsize) (strrchr (text, ' ') - text));
      g_string_append_printf (result, " 0x%x", (guint) sim_address (function, last_number (text)));
    }
  return g_string_free (result, FALSE);
}

/* Every warp starts at the top of the first function. */
void
sim_init (SimGpu *self, const SimOp *const *functions)
{
  *self = (SimGpu){ g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref), functions,
                    .substeps_left = ETERNITY };
  for (guint f = 0; functions[f] != NULL; f++)
    {
      GArray *code = lw_code_new ();

      for (guint i = 0; functions[f][i].text != NULL; i++)
        {
          LwInstruction instruction = { sim_address (f, i), assemble (f, functions[f][i].text),
                                        NULL, functions[f][i].line };

          lw_code_append (code, instruction);
        }
      g_ptr_array_add (self->functions, code);
    }

  for (guint i = 0; i < SIM_WARPS; i++)
    self->warps[i] = (SimWarp){ 1, { sim_address (0, 0) } };
}

void
sim_clear (SimGpu *self)
{
  g_ptr_array_unref (self->functions);
}

static const GArray *
get_code (gpointer data, const LwFocus *thread, guint64 pc)
{
  return g_ptr_array_index (((SimGpu *) data)->functions, pc / FUNCTION_SPACING - 1);
}

static const LwInstruction *
fetch (SimGpu *self, guint64 pc)
{
  return &g_array_index (get_code (self, NULL, pc), LwInstruction,
                         pc % FUNCTION_SPACING / INSTRUCTION_SIZE);
}

static guint64
pc_of (SimGpu *self, guint warp)
{
  return self->warps[warp].depth > 0 ? self->warps[warp].pcs[self->warps[warp].depth - 1] : 0;
}

/* 0 once it has exited. */
int
sim_line (SimGpu *self, guint warp)
{
  return self->warps[warp].depth > 0 ? fetch (self, pc_of (self, warp))->line : 0;
}

static gboolean
is_at (SimGpu *self, guint warp, const char *opcode)
{
  return self->warps[warp].depth > 0 &&
         strstr (fetch (self, pc_of (self, warp))->text, opcode) != NULL;
}

static void
execute (SimGpu *self, guint index)
{
  SimWarp *warp = &self->warps[index];
  guint64 *pc = &warp->pcs[warp->depth - 1];
  const char *text = fetch (self, *pc)->text;

  *pc += INSTRUCTION_SIZE;
  if (*text == '@' && (guint) (text[2] - '0') != index % SIM_WARPS_PER_BLOCK)
    return;
  if (strstr (text, "BRA") != NULL)
    *pc = last_number (text);
  else if (strstr (text, "CALL") != NULL)
    warp->pcs[warp->depth++] = sim_address (last_number (text), 0);
  else if (strstr (text, "RET") != NULL || strstr (text, "EXIT") != NULL)
    warp->depth--;
}

/* The debugger resumes the whole block, and waits for ever if a warp does not come. When some
 * are late, the step may end with their arrival. */
static void
cross_barrier (SimGpu *self, guint leader)
{
  guint first = leader - leader % SIM_WARPS_PER_BLOCK;
  gboolean were_late = FALSE;

  if (self->barrier_failures > 0)
    {
      self->barrier_failures--;
      return;
    }

  for (guint i = first; i < first + SIM_WARPS_PER_BLOCK; i++)
    for (guint n = 0; self->warps[i].depth > 0 && !self->warps[i].has_arrived &&
                      !is_at (self, i, "BAR") && !self->has_hung;
         n++)
      {
        execute (self, i);
        were_late = TRUE;
        self->has_hung = n == ETERNITY;
      }

  for (guint i = first; i < first + SIM_WARPS_PER_BLOCK && !were_late; i++)
    {
      if (is_at (self, i, "BAR"))
        execute (self, i);
      self->warps[i].has_arrived = FALSE;
    }
}

static void
step (SimGpu *self, guint warp)
{
  (is_at (self, warp, "BAR") ? cross_barrier : execute) (self, warp);
}

static gboolean
is_guarded (SimGpu *self, guint warp, const GArray *stop_pcs)
{
  for (guint i = 0; stop_pcs != NULL && i < stop_pcs->len; i++)
    if (g_array_index (stop_pcs, guint64, i) == pc_of (self, warp))
      return TRUE;
  return self->warps[warp].depth == 0 || pc_of (self, warp) == self->breakpoint;
}

static void
nudge_others (SimGpu *self, guint warp)
{
  for (guint i = 0; i < SIM_WARPS; i++)
    if (i != warp && self->warps[i].depth > 0 && !is_at (self, i, "BAR"))
      execute (self, i);
}

/* "next" keeps the others still only if it can take a call within a fast stretch. */
static void
next (SimGpu *self, guint warp, const GArray *stop_pcs)
{
  guint depth = self->warps[warp].depth;
  int line = sim_line (self, warp);

  for (guint n = 0; n < ETERNITY; n++)
    {
      if ((is_at (self, warp, "CALL") && n < 2) || is_at (self, warp, "BAR"))
        nudge_others (self, warp);
      step (self, warp);
      if (is_guarded (self, warp, stop_pcs) ||
          (self->warps[warp].depth <= depth && sim_line (self, warp) != line))
        return;
    }
  self->has_hung = TRUE;
}

static gboolean
substep (gpointer data, const LwFocus *thread, LwSubstep how, GArray *stop_pcs)
{
  SimGpu *self = data;
  guint warp = warp_of (thread);
  guint n = 0;

  if (self->substeps_left == 0)
    return FALSE;
  self->substeps_left--;
  self->n_substeps++;

  if (how == LW_SUBSTEP_LINE)
    next (self, warp, stop_pcs);
  else if (how != LW_SUBSTEP_FREE)
    step (self, warp);
  else
    do
      {
        nudge_others (self, warp);
        step (self, warp);
      }
    while (!is_guarded (self, warp, stop_pcs) && ++n < ETERNITY);
  return !self->has_hung;
}

/* The line of the call that the instruction is inlined into, or 0. */
static int
get_call_line (SimGpu *self, guint64 pc)
{
  return self->ops[pc / FUNCTION_SPACING - 1][pc % FUNCTION_SPACING / INSTRUCTION_SIZE].call_line;
}

static void
add_frame (LwStepPosition *position, int line)
{
  position->lines[position->depth] = line;
  position->files[position->depth] = line >= SIM_FIRST_HEADER_LINE;
  position->is_library_function[position->depth] = line == 0 || line >= SIM_FIRST_LIBRARY_LINE;
  position->in_library[position->depth++] = line == 0 || line >= SIM_FIRST_LIBRARY_LINE;
}

static gboolean
locate (gpointer data, const LwFocus *thread, LwStepPosition *position)
{
  SimGpu *self = data;
  guint warp = warp_of (thread);
  guint64 pc = pc_of (self, warp);
  guint depth = self->warps[warp].depth;

  *position = (LwStepPosition){ pc, pc, pc == self->breakpoint };
  for (guint level = 0; level < depth; level++)
    {
      /* A caller has the line of its call. */
      guint64 place = self->warps[warp].pcs[depth - 1 - level] - (level > 0 ? INSTRUCTION_SIZE : 0);

      add_frame (position, fetch (self, place)->line);
      if (get_call_line (self, place) > 0)
        add_frame (position, get_call_line (self, place));
      if (level == 0)
        position->n_here = position->depth;
    }
  return pc != 0;
}

static GArray *
list_block (gpointer data, const LwFocus *thread)
{
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));

  for (guint i = 0; i < SIM_WARPS; i++)
    {
      LwWarpSlot slot = { .block = sim_thread (i).block,
                          .first_active_thread = sim_thread (i).thread,
                          .active_mask = G_MAXUINT32,
                          .pc = pc_of (data, i) };

      if (slot.block.x == thread->block.x && slot.pc != 0)
        g_array_append_val (slots, slot);
    }
  return slots;
}

static const GArray *
get_callee (SimGpu *self, guint64 call)
{
  return g_ptr_array_index (self->functions, last_number (fetch (self, call)->text));
}

static gboolean
find_barriers (gpointer data, const LwFocus *thread, guint64 call, GArray *found)
{
  const GArray *code = get_callee (data, call);

  for (guint i = 0; i < code->len; i++)
    if (strstr (g_array_index (code, LwInstruction, i).text, "BAR") != NULL)
      g_array_append_val (found, g_array_index (code, LwInstruction, i).address);
  return TRUE;
}

static gboolean
may_have_source (gpointer data, const LwFocus *thread, guint64 call)
{
  return g_array_index (get_callee (data, call), LwInstruction, 0).line != 0;
}

static gboolean
is_in_library (gpointer data, const LwFocus *thread, guint64 pc)
{
  return fetch (data, pc)->line >= SIM_FIRST_LIBRARY_LINE;
}

static guint64
find_body (gpointer data, const LwFocus *thread, guint64 entry)
{
  return entry + INSTRUCTION_SIZE;
}

static int *
map_lines (gpointer data, const LwFocus *thread, guint64 pc, guint inlining)
{
  const GArray *code = get_code (data, thread, pc);
  int *lines = g_new (int, code->len);

  for (guint i = 0; i < code->len; i++)
    {
      int call_line = get_call_line (data, lw_code_at (code, i)->address);

      if (inlining == 0)
        lines[i] = call_line != 0 ? ABS (call_line) : lw_code_at (code, i)->line;
      else
        lines[i] =
            call_line == get_call_line (data, pc) ? lw_code_at (code, i)->line : LW_LINE_OUTSIDE;
    }
  return lines;
}

static gboolean
has_hit (gpointer data, const LwFocus *thread)
{
  return TRUE;
}

static gboolean
is_released (gpointer data)
{
  SimGpu *self = data;

  return self->release_at != 0 && self->n_substeps >= self->release_at;
}

const LwStepperDriver sim_driver = {
  locate,    list_block, get_code, find_barriers, may_have_source, is_in_library,
  find_body, map_lines,  substep,  has_hit,       is_released,
};
