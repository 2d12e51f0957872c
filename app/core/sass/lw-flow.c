#include "core/sass/lw-flow.h"

#include <string.h>

#include "core/sass/lw-sass.h"

/* cuda-gdb runs a stretch in one go only if it has at least this many instructions. */
#define SHORTEST_FAST_STRETCH 3
#define LONGEST_MOVED_PIECE 12

int
lw_flow_find (const GArray *code, guint64 pc)
{
  guint64 index = code->len > 0 ? (pc - lw_code_at (code, 0)->address) / LW_INSTRUCTION_SIZE : 0;

  return index < code->len && lw_code_at (code, index)->address == pc ? (int) index : -1;
}

const char *
lw_flow_get_text (const GArray *code, guint index)
{
  return lw_code_at (code, index)->text;
}

/* A function can have many thousand instructions, and few of them are worth taking apart. */
static const char *
get_opcode (const GArray *code, guint index)
{
  const char *text = lw_flow_get_text (code, index);

  if (*text == '@')
    text += strcspn (text, " ");
  return text + strspn (text, " ");
}

static gboolean
has_opcode (const GArray *code, guint index, const char *name)
{
  const char *opcode = get_opcode (code, index);

  return g_str_has_prefix (opcode, name) && !g_ascii_isalnum (opcode[strlen (name)]);
}

static LwFlowKind
parse_kind (const GArray *code, guint index)
{
  static const struct
  {
    const char *name;
    LwFlowKind kind;
  } kinds[] = {
    { "BAR.ARV", LW_FLOW_CONVERGENCE },
    { "BAR", LW_FLOW_BARRIER },
    { "BRA", LW_FLOW_BRANCH },
    { "JMP", LW_FLOW_BRANCH },
    { "BRX", LW_FLOW_INDIRECT_BRANCH },
    { "BRXU", LW_FLOW_INDIRECT_BRANCH },
    { "JMX", LW_FLOW_INDIRECT_BRANCH },
    { "JMXU", LW_FLOW_INDIRECT_BRANCH },
    { "CALL", LW_FLOW_CALL },
    { "RET", LW_FLOW_RETURN },
    { "EXIT", LW_FLOW_EXIT },
    { "BSSY", LW_FLOW_CONVERGENCE },
    { "BSYNC", LW_FLOW_CONVERGENCE },
    { "BREAK", LW_FLOW_CONVERGENCE },
    { "WARPSYNC", LW_FLOW_CONVERGENCE },
    { "YIELD", LW_FLOW_CONVERGENCE },
    { "BPT", LW_FLOW_CONVERGENCE },
    { "NANOSLEEP", LW_FLOW_CONVERGENCE },
  };
  char initial = *get_opcode (code, index);

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (initial == *kinds[i].name && has_opcode (code, index, kinds[i].name))
      return kinds[i].kind;
  return LW_FLOW_PLAIN;
}

LwFlowKind
lw_flow_get_kind (const GArray *code, guint index)
{
  return lw_code_at (code, index)->kind;
}

/* Whether anything but its guard decides that a branch or an exit is taken. */
static gboolean
parse_own_condition (const GArray *code, guint index)
{
  LwFlowKind kind = lw_flow_get_kind (code, index);
  LwSassOp op;

  if (kind != LW_FLOW_BRANCH && kind != LW_FLOW_EXIT)
    return FALSE;
  lw_sass_parse (lw_flow_get_text (code, index), &op);
  return kind == LW_FLOW_EXIT ? op.n_operands > 0
                              : op.n_operands > 1 || !lw_sass_has_only (&op, " U ");
}

gboolean
lw_flow_is_conditional (const GArray *code, guint index)
{
  return lw_code_at (code, index)->is_guarded || lw_code_at (code, index)->has_own_condition;
}

gboolean
lw_flow_leaves (const GArray *code, guint index)
{
  LwFlowKind kind = lw_flow_get_kind (code, index);

  return (kind == LW_FLOW_BRANCH || kind == LW_FLOW_INDIRECT_BRANCH || kind == LW_FLOW_RETURN ||
          kind == LW_FLOW_EXIT) &&
         !lw_code_at (code, index)->has_own_condition;
}

int
lw_flow_get_target (const GArray *code, guint index)
{
  LwFlowKind kind = lw_flow_get_kind (code, index);
  const char *number = kind == LW_FLOW_BRANCH || kind == LW_FLOW_CALL
                           ? g_strrstr (lw_flow_get_text (code, index), "0x")
                           : NULL;
  guint64 start = lw_code_at (code, 0)->address;
  guint64 target;

  if (number == NULL || has_opcode (code, index, "CALL.ABS"))
    return -1;

  /* An address that the loader fills in is printed as 0. And some disassemblers count from the
   * start of the function. */
  target = g_ascii_strtoull (number, NULL, 16);
  if (target == 0 && !has_opcode (code, index, "BRA"))
    return -1;
  return lw_flow_find (code, target < start ? start + target : target);
}

gboolean
lw_flow_is_lost (const GArray *code, guint index)
{
  LwFlowKind kind = lw_flow_get_kind (code, index);

  return kind == LW_FLOW_INDIRECT_BRANCH ||
         (kind == LW_FLOW_BRANCH && lw_flow_get_target (code, index) < 0);
}

static int
get_branch_target (const GArray *code, guint index)
{
  return lw_flow_get_kind (code, index) == LW_FLOW_BRANCH ? lw_flow_get_target (code, index) : -1;
}

gboolean
lw_flow_is_loop_end (const GArray *code, guint index)
{
  int target = get_branch_target (code, index);

  return target >= 0 && (guint) target <= index;
}

static gboolean
falls_through (const GArray *code, guint index)
{
  return lw_code_at (code, index)->is_guarded || !lw_flow_leaves (code, index);
}

gboolean
lw_flow_is_kernel (const GArray *code)
{
  LwSassOp op;

  lw_sass_parse (code->len > 0 ? lw_flow_get_text (code, 0) : "", &op);
  return op.n_written == 1 && op.written[0] == LW_SLOT_R + 1 &&
         op.operands[op.n_operands - 1].kind == LW_OPERAND_CONSTANT;
}

void
lw_flow_add_successors (const GArray *code, guint index, GArray *places)
{
  int target = get_branch_target (code, index);
  guint next = index + 1;

  if (target >= 0)
    g_array_append_val (places, target);
  if (next < code->len && falls_through (code, index))
    g_array_append_val (places, next);

  /* The table of a switch is not in the code. Its cases are among the places that nothing falls
   * into. */
  if (lw_flow_get_kind (code, index) == LW_FLOW_INDIRECT_BRANCH)
    for (guint i = 1; i < code->len; i++)
      if (!falls_through (code, i - 1))
        g_array_append_val (places, i);
}

GArray *
lw_flow_find_frontier (const GArray *code, guint from, LwFlowStopFunc stop, gpointer data)
{
  GArray *frontier = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree guint8 *seen = g_malloc0 (code->len);

  lw_flow_add_successors (code, from, open);
  for (guint i = 0; i < open->len; i++)
    {
      guint index = g_array_index (open, guint, i);

      if (seen[index])
        continue;
      seen[index] = TRUE;
      if (stop (code, index, data))
        g_array_append_val (frontier, index);
      else
        lw_flow_add_successors (code, index, open);
    }
  return frontier;
}

typedef struct
{
  guint to;
  int avoid;
} Route;

static gboolean
ends_route (const GArray *code, guint index, gpointer data)
{
  const Route *route = data;

  return index == route->to || (int) index == route->avoid || lw_flow_is_lost (code, index);
}

gboolean
lw_flow_leads (const GArray *code, guint from, guint to, int avoid)
{
  g_autoptr (GArray) frontier = NULL;

  if ((int) from == avoid || lw_flow_is_lost (code, from))
    return (int) from != avoid;

  frontier = lw_flow_find_frontier (code, from, ends_route, &(Route){ to, avoid });
  for (guint i = 0; i < frontier->len; i++)
    if (g_array_index (frontier, guint, i) == to ||
        (int) g_array_index (frontier, guint, i) != avoid)
      return TRUE;
  return FALSE;
}

gboolean
lw_flow_can_skip_call (const GArray *code, guint from, guint call)
{
  guint first = call + 1 - SHORTEST_FAST_STRETCH;

  if (call + 1 < SHORTEST_FAST_STRETCH || (from > first && from <= call))
    return FALSE;

  for (guint i = first; i < call; i++)
    if (lw_flow_get_kind (code, i) != LW_FLOW_PLAIN ||
        lw_code_at (code, i)->line != lw_code_at (code, call)->line)
      return FALSE;
  return TRUE;
}

static gboolean
is_barrier (const GArray *code, guint index, gpointer data)
{
  return lw_flow_get_kind (code, index) == LW_FLOW_BARRIER;
}

static gboolean
is_barrier_or (const GArray *code, guint index, gpointer wanted)
{
  return index == GPOINTER_TO_UINT (wanted) || is_barrier (code, index, NULL);
}

static gboolean
reaches_before_barrier (const GArray *code, guint from, guint wanted)
{
  g_autoptr (GArray) frontier =
      lw_flow_find_frontier (code, from, is_barrier_or, GUINT_TO_POINTER (wanted));

  for (guint i = 0; i < frontier->len; i++)
    if (g_array_index (frontier, guint, i) == wanted)
      return TRUE;
  return FALSE;
}

gboolean
lw_flow_leads_to_barrier (const GArray *code, guint from, guint barrier)
{
  return from == barrier ||
         (!is_barrier (code, from, NULL) && reaches_before_barrier (code, from, barrier));
}

/* Volatile and atomic reads are how one thread waits for another. */
static gboolean
is_poll_or_barrier (const GArray *code, guint index, gpointer data)
{
  const char *opcode = get_opcode (code, index);
  gboolean polls = g_str_has_prefix (opcode, "ATOM") || g_str_has_prefix (opcode, "SYNCS") ||
                   has_opcode (code, index, "YIELD") || has_opcode (code, index, "NANOSLEEP") ||
                   (g_str_has_prefix (opcode, "LD") && strstr (opcode, ".STRONG") != NULL);

  return (polls && reaches_before_barrier (code, index, index)) || is_barrier (code, index, NULL);
}

gboolean
lw_flow_may_poll (const GArray *code, guint from)
{
  g_autoptr (GArray) frontier = NULL;

  if (is_barrier (code, from, NULL))
    return FALSE;

  frontier = lw_flow_find_frontier (code, from, is_poll_or_barrier, NULL);
  for (guint i = 0; i < frontier->len; i++)
    if (!is_barrier (code, g_array_index (frontier, guint, i), NULL))
      return TRUE;
  return FALSE;
}

gboolean
lw_flow_precedes_barrier (const GArray *code, guint index)
{
  for (guint i = index; i < code->len; i++)
    {
      LwFlowKind kind = lw_flow_get_kind (code, i);
      LwSassOp op;

      lw_sass_parse (lw_flow_get_text (code, i), &op);
      if (lw_sass_is (&op, " BAR UCGABAR_ARV UCGABAR_WAIT "))
        return TRUE;
      if ((kind != LW_FLOW_PLAIN && kind != LW_FLOW_CONVERGENCE) || lw_sass_touches_memory (&op) ||
          lw_sass_is (&op, " ENDCOLLECTIVE "))
        break;
    }
  return FALSE;
}

int
lw_flow_find_origin (const GArray *code, guint index)
{
  int origin = -1;
  guint first;

  for (first = index; first > 0 && falls_through (code, first - 1); first--)
    if (index - first == LONGEST_MOVED_PIECE)
      return -1;

  for (guint i = 0; i < code->len; i++)
    if (get_branch_target (code, i) == (int) first &&
        (i < first || i > index + LONGEST_MOVED_PIECE))
      {
        if (origin >= 0 || i > first || !lw_flow_is_conditional (code, i))
          return -1;
        origin = (int) i;
      }
  return origin;
}

int
lw_flow_find_barrier (const GArray *code, guint index)
{
  for (int i = (int) index - 1; i >= 0; i--)
    {
      LwFlowKind kind = lw_flow_get_kind (code, (guint) i);
      LwSassOp op;

      if (kind == LW_FLOW_BARRIER)
        return lw_flow_leads (code, 0, index, i) ? -1 : i;

      /* What is guarded may not have run. */
      lw_sass_parse (lw_flow_get_text (code, (guint) i), &op);
      if (kind == LW_FLOW_CALL || (lw_sass_touches_memory (&op) && !lw_sass_is_guarded (&op)))
        break;
    }
  return -1;
}

gboolean
lw_flow_is_join (const GArray *code, guint index)
{
  return index > 0 && g_str_has_prefix (lw_flow_get_text (code, index), "BSYNC") &&
         lw_code_at (code, index - 1)->line == lw_code_at (code, index)->line;
}

static void
instruction_clear (gpointer data)
{
  LwInstruction *instruction = data;

  g_free (instruction->text);
  g_free (instruction->file);
}

GArray *
lw_code_new (void)
{
  GArray *code = g_array_new (FALSE, FALSE, sizeof (LwInstruction));

  g_array_set_clear_func (code, instruction_clear);
  return code;
}

void
lw_code_append (GArray *code, LwInstruction instruction)
{
  guint index = code->len;

  instruction.is_guarded = *instruction.text == '@';
  g_array_append_val (code, instruction);
  lw_code_at (code, index)->kind = parse_kind (code, index);
  lw_code_at (code, index)->has_own_condition = parse_own_condition (code, index);
}
