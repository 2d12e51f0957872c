#include "core/diagnosis/lw-fault-analysis.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/diagnosis/lw-assertion.h"
#include "core/diagnosis/lw-fault-text.h"
#include "core/diagnosis/lw-faulting-threads.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/system/lw-toolkit.h"
#include "core/values/lw-launch-site.h"

struct _LwFaultAnalysis
{
  LwAddin parent_instance;
};

/* The search continues while the user looks around, and ends when the program moves. */
typedef struct
{
  LwInferior *inferior;
  LwView *view;
  LwFault *fault;
  LwJob *job;
} FaultSearch;

G_DEFINE_FINAL_TYPE (LwFaultAnalysis, lw_fault_analysis, LW_TYPE_ADDIN)

static void
find_place (LwFault *fault, LwJob *job, const LwView *view)
{
  g_autofree char *tail = NULL;
  LwSourceLine source;

  fault->file = g_strdup (view->frame->file);
  fault->line = view->frame->line;
  fault->frame = view->context.frame;
  if (fault->pc == 0 ||
      (fault->pc == fault->stop_pc && view->warp.lanes[view->lane].wait.address == 0))
    return;

  source = lw_locator_find_line (view->locator, job, fault->pc);
  if (source.file == NULL ||
      (!lw_toolkit_is_user_source (source.file) && lw_toolkit_is_user_source (fault->file)))
    {
      /* Once the warp has left the library's function, the stack no longer tells who called it. */
      fault->is_late = fault->file != NULL && fault->frame == 0;
      return;
    }

  /* The frame has the whole path, and the line table only what the compiler was given. */
  tail = g_strconcat ("/", source.file, NULL);
  if (fault->file == NULL || !g_str_has_suffix (fault->file, tail))
    lw_text_set (&fault->file, source.file);
  fault->line = source.line;
}

/* An assert tells its own place, also in code that has no lines. */
static void
find_assertion (LwFault *fault, LwInferior *inferior, LwJob *job, LwView *view)
{
  const LwAssertion *assertion = &fault->assertion;
  g_autoptr (GPtrArray) frames = NULL;
  g_auto (LwScope) scope = { 0 };
  guint64 call;
  int level;

  lw_scope_init (&scope, inferior, job, view);
  scope.context.frame = 0;
  level = lw_assertion_read (&fault->assertion, &scope, &call);
  if (level == 0)
    {
      fault->pc = call;
      lw_locator_note_assert (view->locator, fault->stop_pc, call);
    }
  find_place (fault, job, view);
  if (level < 0 || fault->file != NULL)
    return;

  fault->file = g_strdup (assertion->file);
  fault->line = assertion->line;
  frames = lw_view_list_frames (view, job, level, 1, NULL);
  if (frames != NULL && frames->len > 0)
    {
      lw_frame_free (view->frame);
      view->frame = g_ptr_array_steal_index (frames, 0);
      view->context.frame = fault->frame = level;
    }
}

static void
write_findings (LwLog *log, const LwFault *fault)
{
  g_autofree char *explanation = lw_fault_dup_explanation (fault);
  g_autoptr (GString) warps = g_string_new (NULL);

  for (guint i = 0; i < MIN (fault->warps->len, LW_MAX_LISTED_WARPS + 1); i++)
    {
      g_autofree char *warp =
          i < LW_MAX_LISTED_WARPS
              ? lw_warp_fault_describe (&g_array_index (fault->warps, LwWarpFault, i))
              : lw_fault_describe_rest (fault->warps->len - i);

      g_string_append_printf (warps, "%s  %s", i > 0 ? "\n" : "", warp);
    }

  lw_log_add_at (log, LW_LOG_ERROR, fault->file, fault->line, "%s: %s", lw_fault_get_name (fault),
                 explanation);
  lw_log_add (log, LW_LOG_INFO, "%s", warps->str);
  if (fault->caveat != NULL)
    lw_log_add (log, LW_LOG_WARNING, "%s", fault->caveat);
}

static void
on_faults_changed (FaultSearch *self, LwFaults *faults)
{
  if (lw_faults_get_fault (faults) != self->fault)
    lw_job_cancel (self->job);
}

/* The focus moves only from where the stop put it. */
static void
show_findings (FaultSearch *self)
{
  const GArray *threads = self->fault->threads;

  lw_faults_publish (lw_inferior_get_faults (self->inferior), self->fault);
  if (threads->len > 0 && lw_inferior_get_view (self->inferior) == self->view)
    lw_inferior_set_focus (self->inferior, &g_array_index (threads, LwFaultingThread, 0).thread);
  else
    lw_inferior_invalidate (self->inferior);
}

static void
on_progress (gpointer data)
{
  FaultSearch *self = data;

  if (lw_job_is_cancelled (self->job))
    return;
  show_findings (self);
  lw_job_set_priority (self->job, LW_PRIORITY_BACKGROUND);
}

/* A framework's kernel has no source to show, and the user's line is the one that led to its
 * launch. */
static void
reveal_launch (const LwScope *scope, const LwFault *fault)
{
  LwSourceMap *map = lw_inferior_get_source_map (scope->inferior);
  g_autofree char *own_path =
      lw_toolkit_is_user_source (fault->file) ? lw_source_map_resolve (map, fault->file) : NULL;
  g_autoptr (LwArguments) arguments = own_path == NULL ? lw_arguments_read (scope) : NULL;
  g_autoptr (LwLaunchSite) site =
      lw_launch_site_find (scope->inferior, scope->view->kernel, arguments);
  const LwFrame *frame = site != NULL ? site->launch.own : NULL;
  g_autofree char *path = frame != NULL ? lw_source_map_resolve (map, frame->file) : NULL;

  if (path != NULL && !lw_job_is_cancelled (scope->job))
    lw_inferior_reveal (scope->inferior, frame->file, frame->line);
}

static void
search (LwJob *job, gpointer data)
{
  FaultSearch *self = data;
  g_auto (LwScope) scope = { 0 };

  lw_scope_init (&scope, self->inferior, job, self->view);
  scope.context.frame = 0;
  lw_fault_find_threads (&scope, self->fault, on_progress, self);
  reveal_launch (&scope, self->fault);
  self->fault->is_settled = TRUE;
  if (lw_job_is_cancelled (job))
    return;

  write_findings (lw_inferior_get_log (self->inferior), self->fault);
  show_findings (self);
}

static void
fault_search_free (gpointer data)
{
  FaultSearch *self = data;

  g_signal_handlers_disconnect_by_data (lw_inferior_get_faults (self->inferior), self);
  g_object_unref (self->inferior);
  lw_view_unref (self->view);
  lw_fault_unref (self->fault);
  lw_job_unref (self->job);
  g_free (self);
}

static void
start_search (LwInferior *inferior, LwView *view, LwFault *fault)
{
  FaultSearch *self = g_new (FaultSearch, 1);

  *self = (FaultSearch){ g_object_ref (inferior), lw_view_ref (view), lw_fault_ref (fault) };
  self->job = lw_job_start (lw_inferior_get_backend (inferior), LW_PRIORITY_VISIBLE, search, self,
                            fault_search_free);
  g_signal_connect_swapped (lw_inferior_get_faults (inferior), "changed",
                            G_CALLBACK (on_faults_changed), self);
}

/* A dump does not say why it was taken, but its lanes do. */
static gboolean
is_fault (LwInferior *inferior, LwStop *stop, const LwView *view)
{
  const char *exception = view->warp.lanes[view->lane].exception;

  if (lw_inferior_is_live (inferior))
    return stop->reason == LW_STOP_EXCEPTION;
  if (exception == NULL)
    return stop->reason == LW_STOP_EXCEPTION || stop->is_finding ||
           lw_inferior_get_target (inferior)->is_finding;

  stop->reason = LW_STOP_EXCEPTION;
  lw_text_set (&stop->description, exception);
  return TRUE;
}

/* Whether the hardware names the focus warp. If the faulting one has exited, it names only an SM,
 * and the debugger puts the focus on any warp that is left. */
static gboolean
is_focus_marked (LwJob *job, const LwView *view)
{
  if (view->kernel == NULL)
    return FALSE;
  for (guint i = 0; i < LW_WARP_SIZE; i++)
    if (view->warp.lanes[i].exception != NULL)
      return TRUE;
  return lw_gdb_get_error_pc (job, &view->context.focus) != 0;
}

static char *
find_function (LwJob *job, guint64 pc)
{
  g_autofree char *symbol = pc != 0 ? lw_gdb_find_function (job, pc) : NULL;
  g_autofree char *signature = symbol != NULL ? lw_gdb_dup_function_name (symbol) : NULL;

  return signature != NULL ? lw_signature_dup_name (signature) : NULL;
}

/* Leaves the name NULL if it cannot be told: the instruction may be in a function that was called.
 */
static void
find_kernel (LwFault *fault, LwJob *job, const LwStop *stop, const LwView *view)
{
  g_autofree char *name =
      find_function (job, stop->kernel_entry != 0 ? stop->kernel_entry : fault->pc);

  fault->reported.kernel = -1;
  for (guint i = 0; i < view->kernels->len; i++)
    {
      const LwKernel *kernel = g_ptr_array_index (view->kernels, i);

      if (g_strcmp0 (kernel->name, name) == 0)
        fault->reported.kernel = kernel->id;
    }
  if (stop->kernel_entry != 0 || fault->reported.kernel >= 0)
    fault->kernel = g_steal_pointer (&name);
}

/* All that is left of such a fault is its instruction. */
static void
publish_without_warp (LwInferior *inferior, LwJob *job, const LwStop *stop, LwView *view)
{
  g_autoptr (LwFault) fault = lw_fault_new ();
  g_auto (LwScope) scope = { 0 };

  fault->exception = g_intern_string (stop->description != NULL ? stop->description : stop->signal);
  fault->pc = stop->error_pc;
  fault->is_settled = TRUE;
  fault->unknown_because =
      g_strdup (_ ("The hardware reports no warp: the faulting warp had exited before the fault "
                   "was detected. A build with -G, or the Memory Checker, stops it in time."));
  find_kernel (fault, job, stop, view);
  if (fault->pc != 0)
    {
      LwSourceLine source = lw_locator_find_line (view->locator, job, fault->pc);

      fault->file = g_strdup (source.file);
      fault->line = source.line;
      fault->frames = lw_locator_list_frames (view->locator, job, fault->pc);
    }

  lw_scope_init (&scope, inferior, job, view);
  scope.context.frame = 0;
  if (view->kernel != NULL && view->kernel->id == fault->reported.kernel &&
      fault->exception != NULL)
    lw_fault_find_origin (&scope, fault);
  if (!lw_job_is_cancelled (job))
    lw_faults_publish (lw_inferior_get_faults (inferior), fault);
}

static void
lw_fault_analysis_examine_stop (LwAddin *addin, LwJob *job, LwStop *stop, LwView *view)
{
  LwInferior *inferior = lw_addin_get_inferior (addin);
  g_autoptr (LwFault) fault = NULL;
  LwWarpFault warp = { view->warp.kernel, view->warp.block, view->warp.index };

  /* Without the lanes, a fault cannot be told from none, nor its threads be found. */
  if (view->gpu_error != NULL)
    return;
  if (stop->reason == LW_STOP_EXCEPTION && !is_focus_marked (job, view))
    {
      publish_without_warp (inferior, job, stop, view);
      return;
    }
  if (view->kernel == NULL || !is_fault (inferior, stop, view))
    return;

  fault = lw_fault_new ();
  fault->exception =
      stop->reason == LW_STOP_EXCEPTION
          ? g_intern_string (stop->description != NULL ? stop->description : stop->signal)
          : NULL;
  fault->kernel = g_strdup (view->kernel->name);
  fault->reported = view->context.focus;
  fault->stop_pc = view->top_frame->pc;
  fault->pc =
      fault->exception != NULL ? lw_gdb_get_error_pc (job, &fault->reported) : fault->stop_pc;
  if (lw_fault_is_assert (fault))
    find_assertion (fault, inferior, job, view);
  else
    find_place (fault, job, view);
  if (lw_job_is_cancelled (job))
    return;

  warp.exception = lw_fault_get_name (fault);
  g_array_append_val (fault->warps, warp);
  lw_faults_publish (lw_inferior_get_faults (inferior), fault);
  lw_view_settle_frame (view, job, lw_inferior_get_faults (inferior));
  fault->frames = lw_view_list_stack (view, job, lw_inferior_get_faults (inferior), 0,
                                      LW_MAX_LIBRARY_FRAMES, NULL);
  if (!lw_job_is_cancelled (job))
    start_search (inferior, view, fault);
}

static void
lw_fault_analysis_class_init (LwFaultAnalysisClass *klass)
{
  LW_ADDIN_CLASS (klass)->examine_stop = lw_fault_analysis_examine_stop;
}

static void
lw_fault_analysis_init (LwFaultAnalysis *self)
{
}
