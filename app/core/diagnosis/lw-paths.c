#include "core/diagnosis/lw-paths.h"

#include <string.h>

#define INSTRUCTION_SIZE 16

/* -1 if no instruction is at @pc. */
int
lw_paths_find (const GArray *code, guint64 pc)
{
  guint64 index =
      code->len > 0 ? (pc - g_array_index (code, LwInstruction, 0).address) / INSTRUCTION_SIZE : 0;

  return index < code->len && g_array_index (code, LwInstruction, index).address == pc ? (int) index
                                                                                       : -1;
}

const char *
lw_paths_get_text (const GArray *code, guint index)
{
  return g_array_index (code, LwInstruction, index).text;
}

/* A function can have many thousand instructions, and few of them are worth taking apart. */
static gboolean
may_turn (const char *text)
{
  static const char *const words[] = { "BR", "JM", "CALL", "EXIT", "RET", "KILL" };

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (strstr (text, words[i]) != NULL)
      return TRUE;
  return FALSE;
}

/* @target is -1 unless it is in this function. @goes_on tells whether the next one can follow. */
LwTurn
lw_paths_get (const GArray *code, guint index, int *target, gboolean *goes_on)
{
  guint64 start = g_array_index (code, LwInstruction, 0).address;
  LwSassOp op;

  *target = -1;
  *goes_on = TRUE;
  if (!may_turn (lw_paths_get_text (code, index)))
    return LW_TURN_NEXT;

  lw_sass_parse (lw_paths_get_text (code, index), &op);
  /* Some disassemblers count from the start of the function. */
  if (op.target != 0 && !lw_sass_has (&op, " ABS "))
    *target = lw_paths_find (code, op.target < start ? op.target + start : op.target);
  *goes_on = lw_sass_is_guarded (&op) || (op.flow != LW_TURN_BRANCH && op.flow != LW_TURN_END);
  return *target < 0 && (op.flow == LW_TURN_BRANCH || op.flow == LW_TURN_MAY_BRANCH) ? LW_TURN_JUMP
                                                                                     : op.flow;
}

/* Whether a thread may get to @to after it has run @from, without running @avoid. */
gboolean
lw_paths_leads (const GArray *code, guint from, guint to, int avoid)
{
  g_autofree guint8 *seen = g_malloc0 (code->len);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (int));

  g_array_append_val (open, from);
  while (open->len > 0 && !seen[to])
    {
      int index = g_array_index (open, int, open->len - 1);
      int next[2];
      gboolean goes_on;

      g_array_set_size (open, open->len - 1);
      if (index == avoid)
        continue;
      if (lw_paths_get (code, (guint) index, &next[0], &goes_on) == LW_TURN_JUMP)
        return TRUE;

      next[1] = goes_on && (guint) index + 1 < code->len ? index + 1 : -1;
      for (guint i = 0; i < G_N_ELEMENTS (next); i++)
        if (next[i] >= 0 && !seen[next[i]])
          {
            seen[next[i]] = TRUE;
            g_array_append_val (open, next[i]);
          }
    }
  return seen[to];
}

/* The block barrier that a thread at @index can be waiting at, or -1. A waiting warp runs on until
 * it is about to touch memory, so its PC is some way past the barrier. */
int
lw_paths_find_barrier (const GArray *code, guint index)
{
  for (int i = (int) index - 1; i >= 0; i--)
    {
      LwSassOp op;

      lw_sass_parse (lw_paths_get_text (code, (guint) i), &op);
      if (lw_sass_is_barrier (&op))
        return lw_paths_leads (code, 0, index, i) ? -1 : i;
      /* What is guarded may not have run. */
      if (op.flow == LW_TURN_CALL || (lw_sass_touches_memory (&op) && !lw_sass_is_guarded (&op)))
        break;
    }
  return -1;
}
