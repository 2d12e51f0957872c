#include "core/report/lw-dump-summary.h"

#include "core/base/lw-text.h"
#include "core/diagnosis/lw-diagnosis.h"
#include "core/hangs/lw-hang-watch.h"

#include <glib/gi18n.h>

#define POLL_MSEC 5

typedef struct
{
  LwDumpSummary *summary;
  LwInferior *inferior;
  const LwReport *report;
} Reading;

static void
summary_clear (gpointer data)
{
  LwDumpSummary *self = data;

  g_ptr_array_unref (self->kernels);
  g_clear_pointer (&self->json, json_node_unref);
  g_free (self->answer);
  g_free (self->text);
}

LwDumpSummary *
lw_dump_summary_ref (LwDumpSummary *self)
{
  return g_rc_box_acquire (self);
}

void
lw_dump_summary_unref (LwDumpSummary *self)
{
  g_rc_box_release_full (self, summary_clear);
}

static void
append_kernel (LwDumpSummary *self, const LwKernelPlaces *kernel, const LwHang *hang)
{
  g_autofree char *launch = lw_kernel_places_dup_launch (kernel);
  g_autofree char *heading = g_strdup_printf (_ ("Also running: %s"), launch);
  g_autofree char *waits = lw_hang_dup_summary (hang);
  g_autofree char *before = self->text;

  self->text = g_strconcat (before, heading, "\n", waits, "\n", NULL);
}

/* The diagnosis is of one kernel, but another may be the one that differs. */
static void
read_kernels (LwJob *job, gpointer data)
{
  Reading *self = data;
  g_autoptr (LwView) view = lw_view_ref (self->report->view);
  const LwKernel *first = self->report->kernel;
  g_autoptr (LwFault) fault =
      self->report->fault != NULL ? lw_fault_ref (self->report->fault) : NULL;
  g_auto (LwScope) scope = { 0 };

  lw_scope_init (&scope, self->inferior, job, view);
  if (fault != NULL)
    g_ptr_array_add (self->summary->kernels, lw_kernel_places_new_for_fault (&scope, first, fault));

  for (guint i = 0; fault == NULL && i < view->kernels->len && !lw_job_is_cancelled (job); i++)
    {
      const LwKernel *kernel = g_ptr_array_index (view->kernels, i);
      g_autoptr (LwHang) hang = lw_scope_find_hang (&scope, kernel, NULL);
      LwKernelPlaces *places;

      if (lw_job_is_cancelled (job))
        return;
      places = lw_kernel_places_new (&scope, kernel, hang);
      g_ptr_array_insert (self->summary->kernels, kernel == first ? 0 : -1, places);
      if (kernel != first && hang != NULL)
        append_kernel (self->summary, places, hang);
    }
}

char *
lw_dump_summary_dup_key (const LwDumpSummary *self, gboolean with_sizes)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (2, g_free, TRUE);

  for (guint i = 0; i < self->kernels->len; i++)
    g_ptr_array_add (parts,
                     lw_kernel_places_dup_key (lw_dump_summary_get_kernel (self, i), with_sizes));
  lw_texts_sort (parts);
  g_ptr_array_add (parts, g_strdup (self->fault_name != NULL ? self->fault_name : ""));
  return g_strjoinv ("\n", (char **) parts->pdata);
}

static JsonNode *
describe (const LwReport *report)
{
  g_autoptr (JsonBuilder) builder = json_builder_begin_object (json_builder_new ());

  lw_report_describe (report, builder);
  return json_builder_get_root (json_builder_end_object (builder));
}

static void
on_time (gpointer waiter)
{
  lw_fiber_wake (waiter);
}

/* Waits until @job, which may be NULL, has finished too. */
static gboolean
settle (LwDiagnosis *diagnosis, LwJob *job, GCancellable *cancellable, GError **error)
{
  LwInferior *inferior = lw_model_get_inferior (diagnosis);

  while (!g_cancellable_is_cancelled (cancellable) &&
         (lw_inferior_is_busy (inferior) || lw_model_is_busy (diagnosis) ||
          (job != NULL && !lw_job_is_finished (job))))
    {
      LwFiber *waiter = NULL;

      g_timeout_add_once (POLL_MSEC, on_time, &waiter);
      lw_fiber_wait (&waiter);
    }

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (lw_inferior_get_state (inferior) != LW_STATE_STOPPED)
    return lw_fail (error, LW_ERROR_FAILED, "%s", lw_inferior_get_message (inferior));
  if (lw_inferior_get_view (inferior)->gpu_error != NULL)
    return lw_fail (error, LW_ERROR_FAILED, "%s", lw_inferior_get_view (inferior)->gpu_error);
  return TRUE;
}

static gboolean
summarise (LwDumpSummary *self,
           LwDiagnosis *diagnosis,
           LwSummaryParts parts,
           GCancellable *cancellable,
           GError **error)
{
  LwInferior *inferior = lw_model_get_inferior (diagnosis);
  const LwReport *report = lw_diagnosis_get_report (diagnosis);
  Reading reading = { self, inferior, report };
  g_autoptr (LwJob) job = NULL;
  gboolean is_read;

  self->exception = report->exception;
  self->fault_name = report->fault != NULL ? lw_fault_get_name (report->fault) : report->exception;
  self->answer = lw_report_dup_summary (report);
  self->text = lw_report_to_text (report);
  self->json = parts & LW_SUMMARY_JSON ? describe (report) : NULL;
  if (!(parts & LW_SUMMARY_KERNELS))
    return TRUE;

  job = lw_job_ref (
      lw_inferior_start_job (inferior, LW_PRIORITY_VISIBLE, read_kernels, &reading, NULL));
  is_read = settle (diagnosis, job, cancellable, error);
  if (!is_read)
    lw_inferior_close (inferior);
  lw_job_wait_for (job);
  return is_read;
}

LwDumpSummary *
lw_dump_summary_read (LwInferior *inferior,
                      const char *path,
                      LwSummaryParts parts,
                      GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (LwDumpSummary) self = g_rc_box_new0 (LwDumpSummary);
  g_autoptr (LwDiagnosis) diagnosis = lw_diagnosis_new (inferior);
  g_autoptr (LwTarget) target = lw_target_new (LW_TARGET_DUMP, path);
  gboolean is_read;

  self->kernels = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_kernel_places_free);
  lw_model_hold (diagnosis);
  lw_inferior_open (inferior, target);
  is_read = settle (diagnosis, NULL, cancellable, error) &&
            summarise (self, diagnosis, parts, cancellable, error);
  lw_model_release (diagnosis);
  lw_inferior_close (inferior);
  return is_read ? g_steal_pointer (&self) : NULL;
}
