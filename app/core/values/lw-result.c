#include "core/values/lw-result.h"

#include "core/base/lw-text.h"

void
lw_result_add_root (const LwScope *scope, GPtrArray *roots)
{
  const LwStop *stop = lw_inferior_get_stop (scope->inferior);
  g_autofree char *expression = NULL;
  LwRoot *root;

  if (lw_job_is_cancelled (scope->job) || stop->result == NULL || stop->result_name == NULL ||
      !lw_focus_equal (&stop->focus, &scope->context.focus) ||
      (stop->reason == LW_STOP_STEP && scope->context.frame > 0))
    return;

  expression = g_strdup (stop->result);
  root = lw_root_new (stop->result_name, stop->result_name);
  root->value = lw_evaluate (scope, expression);
  lw_text_set (&root->value->name, root->name);
  g_ptr_array_insert (roots, 0, root);
}
