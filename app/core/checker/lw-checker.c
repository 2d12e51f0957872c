#include "core/checker/lw-checker-private.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/checker/lw-check-summary.h"

#define MAX_FINDINGS_IN_OUTPUT 20

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LwChecker, lw_checker, LW_TYPE_ADDIN)

GListModel *
lw_checker_get_findings (LwChecker *self)
{
  return G_LIST_MODEL (self->findings);
}

const char *
lw_checker_get_summary (LwChecker *self)
{
  return self->summary;
}

gboolean
lw_checker_is_running (LwChecker *self)
{
  return self->run != NULL;
}

const LwCheck *
lw_checker_get_check (LwChecker *self)
{
  return &self->check;
}

gboolean
lw_checker_offers (LwChecker *self, LwCheckKind kind)
{
  return self->is_clean && !lw_check_is_search (&self->check) &&
         !lw_check_covers (&self->check, kind);
}

gboolean
lw_checker_is_available (LwInferior *inferior, gboolean may_end_debugging)
{
  const LwTarget *target = lw_inferior_get_target (inferior);
  LwState state = lw_inferior_get_state (inferior);

  return target != NULL && state != LW_STATE_RUNNING &&
         (target->is_finding ||
          (target->kind == LW_TARGET_PROGRAM && (may_end_debugging || state != LW_STATE_STOPPED)));
}

void
lw_checker_choose (LwChecker *self, const LwCheck *check)
{
  self->next = *check;
}

void
lw_checker_ignore (LwChecker *self, LwFinding *finding)
{
  g_ptr_array_add (self->ignored, lw_finding_dup_key (finding));
}

gboolean
lw_checker_has_ignored (LwChecker *self)
{
  return self->ignored->len > 0;
}

void
lw_checker_forget_ignored (LwChecker *self)
{
  g_ptr_array_set_size (self->ignored, 0);
}

void
lw_checker_emit_changed (LwChecker *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
set_summary (LwChecker *self, const char *summary)
{
  lw_text_set (&self->summary, summary);
  lw_checker_emit_changed (self);
}

static void
log_findings (LwChecker *self, const GPtrArray *findings)
{
  for (guint i = 0; i < MIN (findings->len, MAX_FINDINGS_IN_OUTPUT); i++)
    {
      LwFinding *finding = findings->pdata[i];
      g_autofree char *text = lw_finding_describe (finding);

      lw_log_add_at (lw_inferior_get_log (self->inferior),
                     self->check.kind == LW_CHECK_WRITERS ? LW_LOG_INFO
                     : finding->is_warning                ? LW_LOG_WARNING
                                                          : LW_LOG_ERROR,
                     finding->file, finding->line, "%s", text);
    }
}

static void
on_listed (const LwSanitizerOutput *output, gpointer data)
{
  LwChecker *self = data;
  g_autofree char *name = lw_target_dup_name (self->program);
  g_autofree char *summary = lw_check_summarize (&self->check, output, self->run, name);
  gboolean has_checked = lw_sanitizer_output_has_checked (output);
  gboolean has_news = output->n_read != self->n_listed;

  if (has_news)
    g_list_store_splice (self->findings, 0,
                         g_list_model_get_n_items (G_LIST_MODEL (self->findings)),
                         output->findings->pdata, output->findings->len);
  self->n_listed = output->n_read;
  self->range_start = output->range_start;
  if (output->is_partial)
    {
      lw_inferior_set_state (self->inferior, LW_STATE_RUNNING, summary);
      if (has_news)
        set_summary (self, summary);
      return;
    }

  g_clear_pointer (&self->run, lw_sanitizer_free);
  self->is_clean = has_checked && output->n_read == output->n_leaks;
  log_findings (self, output->findings);
  lw_inferior_set_state (self->inferior, LW_STATE_EXITED, summary);
  set_summary (self, summary);
  if (has_checked)
    lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_INFO, "%s", summary);
  else
    lw_inferior_report_problem (self->inferior, "%s", summary);
}

static void
on_inferior_changed (LwChecker *self)
{
  const LwTarget *target = lw_inferior_get_target (self->inferior);
  LwState state = lw_inferior_get_state (self->inferior);

  if (state != LW_STATE_RUNNING && state != LW_STATE_STOPPED)
    {
      g_clear_object (&self->awaited);
      lw_checker_remove_breakpoint (self);
    }
  if (target == NULL || !target->is_finding)
    g_clear_pointer (&self->taken, lw_sanitizer_free);
}

gboolean
lw_checker_launch (LwChecker *self,
                   const LwTarget *program,
                   const LwSanitizerRequest *request,
                   LwSanitizerDoneFunc done,
                   const char *message,
                   GError **error)
{
  LwSanitizer *run = lw_sanitizer_start (program, request, done, self, error);

  if (run == NULL)
    return FALSE;

  lw_inferior_set_target (self->inferior, program, message);
  self->run = run;
  lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_INFO, "%s", message);
  lw_inferior_set_state (self->inferior, LW_STATE_RUNNING, message);
  return TRUE;
}

gboolean
lw_checker_start (LwChecker *self, GError **error)
{
  const LwTarget *target = lw_inferior_get_target (self->inferior);
  LwSanitizerRequest request = { self->next, .ignored = (const char *const *) self->ignored->pdata,
                                 .terminal = lw_inferior_get_terminal (self->inferior) };
  g_autoptr (LwTarget) program = NULL;
  g_autofree char *name = NULL;
  g_autofree char *message = NULL;

  if (target != NULL && target->is_finding)
    target = self->program;
  if (target == NULL || target->kind != LW_TARGET_PROGRAM)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The Memory Checker needs a program that it can start on this machine."));

  program = lw_target_copy (target);
  name = lw_target_dup_name (program);
  message = lw_check_describe_start (&self->next, name);
  if (self->next.kind != LW_CHECK_NANS)
    request.ignored = NULL;
  lw_log_begin (lw_inferior_get_log (self->inferior), LW_LOG_RUN);
  if (!lw_checker_launch (self, program, &request, on_listed, message, error))
    return FALSE;

  g_clear_pointer (&self->program, lw_target_free);
  self->program = g_steal_pointer (&program);
  self->check = request.check;
  self->n_listed = 0;
  self->is_clean = FALSE;
  g_list_store_remove_all (self->findings);
  set_summary (self, message);
  return TRUE;
}

static void
lw_checker_reset (LwAddin *addin)
{
  LwChecker *self = LW_CHECKER (addin);
  gboolean was_listing = self->wanted == NULL;

  g_clear_object (&self->opening);
  if (self->run == NULL)
    return;

  g_clear_pointer (&self->run, lw_sanitizer_free);
  g_clear_object (&self->wanted);
  set_summary (self,
               was_listing ? _ ("The check was stopped before the program ended.") : self->summary);
}

void
lw_checker_clear (LwChecker *self)
{
  g_list_store_remove_all (self->findings);
  lw_checker_forget_ignored (self);
  self->check = self->next = (LwCheck){ 0 };
  self->is_clean = FALSE;
  set_summary (self, NULL);
}

LwChecker *
lw_inferior_get_checker (LwInferior *self)
{
  return lw_inferior_find_addin (self, LW_TYPE_CHECKER);
}

static void
lw_checker_attach (LwAddin *addin, LwInferior *inferior)
{
  LW_CHECKER (addin)->inferior = inferior;
  g_signal_connect_object (inferior, "changed", G_CALLBACK (on_inferior_changed), addin,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (inferior, "stopped", G_CALLBACK (lw_checker_examine_stop), addin,
                           G_CONNECT_SWAPPED);
}

static void
lw_checker_finalize (GObject *object)
{
  LwChecker *self = LW_CHECKER (object);

  g_clear_pointer (&self->run, lw_sanitizer_free);
  g_clear_pointer (&self->taken, lw_sanitizer_free);
  g_clear_pointer (&self->program, lw_target_free);
  g_clear_object (&self->wanted);
  g_clear_object (&self->opening);
  g_clear_object (&self->awaited);
  g_clear_object (&self->breakpoint);
  g_ptr_array_unref (self->ignored);
  g_object_unref (self->findings);
  g_free (self->summary);

  G_OBJECT_CLASS (lw_checker_parent_class)->finalize (object);
}

static void
lw_checker_class_init (LwCheckerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_checker_finalize;
  LW_ADDIN_CLASS (klass)->attach = lw_checker_attach;
  LW_ADDIN_CLASS (klass)->reset = lw_checker_reset;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_checker_init (LwChecker *self)
{
  self->findings = g_list_store_new (LW_TYPE_FINDING);
  self->ignored = g_ptr_array_new_null_terminated (0, g_free, TRUE);
}
