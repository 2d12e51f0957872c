#include "core/diagnosis/lw-diagnosis.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-dump.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/hangs/lw-hang-watch.h"

struct _LwDiagnosis
{
  LwModel parent_instance;

  LwReport report;
};

G_DEFINE_FINAL_TYPE (LwDiagnosis, lw_diagnosis, LW_TYPE_MODEL)

LwDiagnosis *
lw_diagnosis_new (LwInferior *inferior)
{
  return g_object_new (LW_TYPE_DIAGNOSIS, "inferior", inferior, NULL);
}

const LwReport *
lw_diagnosis_get_report (LwDiagnosis *self)
{
  return &self->report;
}

static void
lw_diagnosis_forget (LwModel *model)
{
  LwReport *report = &LW_DIAGNOSIS (model)->report;

  g_clear_pointer (&report->view, lw_view_unref);
  g_clear_pointer (&report->fault, lw_fault_unref);
  g_clear_pointer (&report->hang, lw_hang_unref);
  g_clear_pointer (&report->arguments, lw_arguments_unref);
  lw_fault_history_clear (&report->history);
  g_free (report->hang_error);
  *report = (LwReport){ 0 };
}

static void
read_hang (LwDiagnosis *self, LwJob *job, LwView *view)
{
  LwReport *report = &self->report;
  g_autoptr (LwHang) hang = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (LwScope) scope = { 0 };

  if (report->hang != NULL)
    return;

  /* Totals over the whole GPU: a step must not wait for them. */
  lw_model_changed (self);
  lw_job_set_priority (job, LW_PRIORITY_BACKGROUND);
  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  hang = lw_scope_find_hang (&scope, report->kernel, &error);
  if (lw_job_is_cancelled (job))
    return;

  report->hang = g_steal_pointer (&hang);
  report->hang_error = error != NULL ? g_strdup (error->message) : NULL;
}

/* FALSE if the kernel has no thread left. */
static gboolean
find_thread (LwJob *job, const LwView *view, const LwKernel *kernel, LwFocus *thread)
{
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));

  *thread = view->context.focus;
  if (view->kernel == kernel)
    return TRUE;

  if (kernel->sms->len > 0)
    lw_gdb_list_sm_warps (job, kernel->device, g_array_index (kernel->sms, int, 0), slots, NULL);
  for (guint i = 0; i < slots->len; i++)
    if (g_array_index (slots, LwWarpSlot, i).kernel == kernel->id)
      {
        *thread = lw_warp_slot_get_focus (&g_array_index (slots, LwWarpSlot, i));
        return TRUE;
      }
  return FALSE;
}

static void
read_arguments (LwDiagnosis *self, LwJob *job, LwView *view)
{
  g_autoptr (LwArguments) arguments = NULL;
  g_auto (LwScope) scope = { 0 };

  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  scope.context.frame = 0;
  if (find_thread (job, view, self->report.kernel, &scope.context.focus))
    arguments = lw_arguments_read (&scope);
  if (arguments != NULL)
    lw_arguments_evaluate (arguments, &scope);
  if (!lw_job_is_cancelled (job))
    self->report.arguments = g_steal_pointer (&arguments);
}

static void
read_history (LwDiagnosis *self, LwJob *job)
{
  LwReport *report = &self->report;
  g_autoptr (LwView) view = lw_view_ref (report->view);
  g_autoptr (LwFault) fault = report->fault != NULL ? lw_fault_ref (report->fault) : NULL;
  g_autoptr (LwArguments) arguments =
      report->arguments != NULL ? lw_arguments_ref (report->arguments) : NULL;
  LwFaultHistory history;

  lw_model_changed (self);
  lw_fault_history_read (&history, lw_model_get_inferior (self), report->kernel, arguments, fault);
  if (lw_job_is_cancelled (job))
    lw_fault_history_clear (&history);
  else
    report->history = history;
}

static void
lw_diagnosis_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwReport *report = &LW_DIAGNOSIS (model)->report;
  LwInferior *inferior = lw_model_get_inferior (model);
  LwFault *fault = lw_faults_get_fault (lw_inferior_get_faults (inferior));
  const LwStop *stop = lw_inferior_get_stop (inferior);

  lw_diagnosis_forget (model);
  report->view = lw_view_ref (view);
  report->fault = fault != NULL ? lw_fault_ref (fault) : NULL;
  report->kernel = fault != NULL ? lw_kernels_find (view->kernels, fault->reported.kernel)
                                 : lw_view_choose_kernel (view);
  report->omissions = lw_gdb_get_dump_omissions (job);
  report->exception =
      stop->reason == LW_STOP_EXCEPTION ? g_intern_string (stop->description) : NULL;

  lw_model_set_notice (
      model,
      report->kernel != NULL || report->exception != NULL
          ? NULL
          : _ ("No kernel is running. After a GPU exception, this dock shows the faulting threads; "
               "after Break All in a hung kernel, it shows what each thread is waiting for."));
  if (report->kernel == NULL || (fault != NULL && !fault->is_settled))
    return;

  /* Shown now, it is not forgotten while the rest is being read. */
  report->hang = lw_inferior_recall_hang (inferior, report->kernel);
  lw_model_changed (model);
  read_arguments (LW_DIAGNOSIS (model), job, view);
  if (!lw_job_is_cancelled (job))
    read_hang (LW_DIAGNOSIS (model), job, view);
  if (!lw_job_is_cancelled (job))
    read_history (LW_DIAGNOSIS (model), job);
}

static gboolean
lw_diagnosis_is_busy (LwModel *model)
{
  return lw_faults_is_pending (lw_inferior_get_faults (lw_model_get_inferior (model)));
}

static void
lw_diagnosis_describe (LwModel *model, JsonBuilder *builder)
{
  lw_report_describe (lw_diagnosis_get_report (LW_DIAGNOSIS (model)), builder);
}

static void
lw_diagnosis_finalize (GObject *object)
{
  lw_diagnosis_forget (LW_MODEL (object));

  G_OBJECT_CLASS (lw_diagnosis_parent_class)->finalize (object);
}

static void
lw_diagnosis_class_init (LwDiagnosisClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_diagnosis_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_diagnosis_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_diagnosis_forget;
  LW_MODEL_CLASS (klass)->describe = lw_diagnosis_describe;
  LW_MODEL_CLASS (klass)->is_busy = lw_diagnosis_is_busy;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;
}

static void
lw_diagnosis_init (LwDiagnosis *self)
{
}
