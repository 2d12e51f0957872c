#include "core/run/lw-condition-test.h"

#include <glib/gi18n.h>

#include "core/values/lw-condition.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-evaluator.h"

/* So many are tested before asking whether to go on. */
#define THREADS_AT_ONCE 256

typedef struct
{
  LwScope scope;
  LwNode *condition;
  const LwFocus *threads;
  gboolean holds[THREADS_AT_ONCE];
  GError *error; /* the first */
} Test;

static void
test_clear (Test *self)
{
  g_clear_pointer (&self->scope.plain_names, g_hash_table_unref);
  g_clear_pointer (&self->scope.simple_types, g_hash_table_unref);
  g_clear_pointer (&self->scope.pieces, g_hash_table_unref);
  lw_scope_clear (&self->scope);
  g_clear_pointer (&self->condition, lw_node_free);
  g_clear_error (&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Test, test_clear)

static gboolean
test_init (Test *self, LwRun *run, LwJob *job, const char *condition, const LwFocus *thread)
{
  LwInferior *inferior = run->inferior;
  g_autofree char *text = g_strdup (condition);
  g_autoptr (LwView) view = lw_inferior_read_view (inferior, job, thread, 0, &self->error);
  LwScope *scope = &self->scope;

  if (view == NULL)
    return FALSE;

  lw_scope_init (scope, inferior, job, view);
  scope->pc = view->top_frame->pc;
  scope->simple_types = lw_simple_types_new ();
  if (thread->on_device)
    {
      scope->plain_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      scope->pieces = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
      lw_gdb_add_local_names (job, &scope->context, scope->plain_names);
    }
  self->condition = lw_condition_parse (scope, text, &self->error);
  if (self->condition != NULL && thread->on_device)
    lw_condition_set_launch (self->condition,
                             lw_launches_get_number (run->launches, thread->kernel));
  return self->condition != NULL;
}

/* A condition that has no meaning at a place stops nothing there. One that fails does. */
static gboolean
is_invalid (const LwBreakpointBinding *binding, const GError *error)
{
  return binding->request->data == NULL && (g_error_matches (error, LW_ERROR, LW_ERROR_SCOPE) ||
                                            g_error_matches (error, LW_ERROR, LW_ERROR_SYNTAX));
}

static void
report (LwInferior *inferior, LwBreakpointBinding *binding, const GError *error)
{
  g_autofree char *message = g_strdup_printf (
      is_invalid (binding, error) ? _ ("The condition is not valid at this location: %s")
                                  : _ ("The condition cannot be evaluated: %s"),
      error->message);

  lw_binder_set_error (lw_inferior_get_binder (inferior), binding, message);
}

static void
test_thread (LwJob *job, guint index, gpointer data)
{
  Test *test = data;
  LwScope scope = test->scope;
  LwEvaluator evaluator = { &scope, test->threads->on_device ? LW_EFFECTS_NONE : LW_EFFECTS_CALLS };
  g_autoptr (GError) error = NULL;

  scope.context.focus = test->threads[index];
  if (lw_evaluator_test (&evaluator, test->condition, &test->holds[index], &error))
    return;

  test->holds[index] = TRUE;
  if (test->error == NULL)
    test->error = g_steal_pointer (&error);
}

gboolean
lw_condition_filter_threads (LwRun *run,
                             LwJob *job,
                             LwBreakpointBinding *binding,
                             GArray *threads,
                             LwConditionFunc goes_on,
                             gpointer data)
{
  g_auto (Test) test = { 0 };
  guint n_kept = 0;

  if (threads->len == 0 || binding->request->condition == NULL)
    return TRUE;
  if (!test_init (&test, run, job, binding->request->condition,
                  &g_array_index (threads, LwFocus, 0)))
    n_kept = 1;

  /* The first thread goes alone, and finds the types for the others. */
  for (guint first = 0, count = 1;
       test.condition != NULL && first < threads->len && !lw_job_is_cancelled (job) &&
       (first == 0 || goes_on == NULL || goes_on (first, threads->len, n_kept, data));
       first += count, count = MIN (threads->len - first, THREADS_AT_ONCE))
    {
      test.threads = &g_array_index (threads, LwFocus, first);
      lw_job_for_each (job, count, test_thread, &test);
      lw_job_release_deferred (job);
      for (guint i = 0; i < count; i++)
        if (test.holds[i])
          g_array_index (threads, LwFocus, n_kept++) = test.threads[i];
    }

  g_array_set_size (threads, is_invalid (binding, test.error) ? 0 : n_kept);
  if (test.error == NULL || lw_job_is_cancelled (job))
    return TRUE;
  if (!is_invalid (binding, test.error) || !binding->bound || binding->hits == 0)
    report (run->inferior, binding, test.error);
  return threads->len == 0;
}

static gboolean
hides_coordinates (const LwScope *scope)
{
  for (guint i = 0; scope->plain_names != NULL && lw_built_in_variables[i] != NULL; i++)
    if (g_hash_table_contains (scope->plain_names, lw_built_in_variables[i]))
      return TRUE;
  return scope->plain_names == NULL;
}

void
lw_condition_review (
    LwRun *run, LwJob *job, LwBreakpointBinding *binding, const LwFocus *thread, guint64 address)
{
  g_auto (Test) test = { 0 };
  g_autofree char *expression = NULL;
  gboolean holds;

  if (binding->prefilter == NULL || binding->request->data != NULL ||
      !lw_prefilter_count_stop (binding->prefilter, address))
    return;

  if (test_init (&test, run, job, binding->request->condition, thread))
    lw_evaluator_test (&(LwEvaluator){ &test.scope, .is_dry = TRUE }, test.condition, &holds,
                       &test.error);
  if (test.condition != NULL && !thread->on_device)
    expression = lw_condition_spell_prefilter (&test.scope, test.condition,
                                               lw_inferior_get_debugger (run->inferior)->has_cuda);

  /* It may have been edited meanwhile. */
  if (lw_job_is_cancelled (job) || binding->prefilter == NULL)
    return;

  if (is_invalid (binding, test.error))
    {
      lw_prefilter_rule_out (binding->prefilter, address, thread->on_device);
      if (thread->on_device && binding->hits == 0)
        report (run->inferior, binding, test.error);
    }
  else if (thread->on_device)
    lw_prefilter_learn_on_device (binding->prefilter, address, hides_coordinates (&test.scope));
  else
    lw_prefilter_learn (binding->prefilter, address, expression);
}
