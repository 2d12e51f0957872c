#include "core/warp/lw-autos.h"

#include <string.h>

#include "core/source/lw-source-lines.h"
#include "core/values/lw-value.h"
#include "core/warp/lw-statement.h"

/* How far back the previous line may be, and how far on a subscript may end. */
#define LINES_AROUND 12
/* In characters. A float4 or a short array fits. */
#define MAX_SUMMARY_LENGTH 48

/* To learn that a word is no variable, the debugger searches the whole program. So one that is not
 * a local is tried only where it is likely to be an array or a member. */
static gboolean
is_variable (const LwScope *scope, GHashTable *locals, const char *operand)
{
  g_autofree char *root = lw_operand_dup_root (operand);
  g_autoptr (LwNode) syntax = lw_expression_parse (operand, NULL, NULL, NULL);
  g_autoptr (LwValue) value = NULL;

  if (syntax == NULL || !lw_node_check_no_writes (syntax, NULL) ||
      !lw_node_check_no_calls (syntax, NULL) || g_strv_contains (lw_built_in_variables, root))
    return FALSE;
  if (g_hash_table_contains (locals, root))
    return TRUE;
  if (strchr (operand, '[') == NULL && !g_hash_table_contains (locals, "this"))
    return FALSE;

  value = lw_evaluate (scope, root);
  return value->error == NULL && (value->kind != LW_VALUE_OTHER || *value->text != '{');
}

/* A tensor or a group would crowd out the rest, and cost hundreds of reads in each lane. */
static gboolean
fits_a_column (const LwScope *scope, const char *operand)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, operand);

  return value->error != NULL || value->kind == LW_VALUE_POINTER || !value->has_children ||
         (g_utf8_strlen (value->text, -1) <= MAX_SUMMARY_LENGTH &&
          strstr (value->text, "…") == NULL);
}

/* The value of the store that a search has led to. */
static void
add_result (const LwScope *scope, GPtrArray *known, GPtrArray *autos)
{
  const LwStop *stop = lw_inferior_get_stop (scope->inferior);

  if (stop != NULL && stop->reason == LW_STOP_CURSOR && stop->result != NULL &&
      lw_focus_same_block (&stop->focus, &scope->context.focus) &&
      scope->view->warp.lanes[scope->view->lane].pc == stop->frame->pc &&
      !g_ptr_array_find_with_equal_func (known, stop->result, g_str_equal, NULL))
    g_ptr_array_add (autos, g_strdup (stop->result));
}

GPtrArray *
lw_autos_list (const LwScope *scope, GPtrArray *known)
{
  const LwFrame *frame = scope->view->frame;
  int first = MAX (frame->line - LINES_AROUND, 1);
  GPtrArray *autos = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) locals = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) operands = NULL;
  g_autofree char *text = NULL;

  add_result (scope, known, autos);
  if (frame->file != NULL && frame->line > 0)
    text = lw_source_read_lines (lw_inferior_get_source_map (scope->inferior), frame->file, first,
                                 frame->line - first + LINES_AROUND);
  if (text == NULL)
    return autos;

  operands = lw_statement_list_operands (text, (guint) (frame->line - first));
  lw_gdb_add_local_names (scope->job, &scope->context, locals);
  for (guint i = 0; i < operands->len && autos->len < LW_MAX_AUTOS; i++)
    {
      const char *operand = g_ptr_array_index (operands, i);

      if (!g_ptr_array_find_with_equal_func (known, operand, g_str_equal, NULL) &&
          g_hash_table_size (locals) > 0 && is_variable (scope, locals, operand) &&
          fits_a_column (scope, operand))
        g_ptr_array_add (autos, g_strdup (operand));
    }
  return autos;
}
