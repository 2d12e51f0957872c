#include "core/hangs/lw-hang-watch.h"

#include <glib/gi18n.h>

#include "core/run/lw-runner.h"

#define RUN_MSEC 1000
/* A shorter run between two looks proves nothing. */
#define SHORTEST_RUN (G_USEC_PER_SEC / 2)

struct _LwHangWatch
{
  LwAddin parent_instance;

  LwHang *hang; /* the last look; NULL if there is none */
  guint epoch;
  guint stop_id;
  int kernel;
  int grid;

  LwFiberLock lock;
  LwJob *first_look;
  guint break_source;
};

G_DEFINE_FINAL_TYPE (LwHangWatch, lw_hang_watch, LW_TYPE_ADDIN)

static LwHangWatch *
get_watch (LwInferior *inferior)
{
  return lw_inferior_find_addin (inferior, LW_TYPE_HANG_WATCH);
}

const LwKernel *
lw_view_choose_kernel (const LwView *self)
{
  if (self->kernel != NULL)
    return self->kernel;
  return self->kernels->len > 0 ? g_ptr_array_index (self->kernels, 0) : NULL;
}

static gboolean
has_seen (LwHangWatch *self, const LwKernel *kernel)
{
  return self->hang != NULL && self->kernel == kernel->id && self->grid == kernel->grid;
}

LwHang *
lw_inferior_recall_hang (LwInferior *self, const LwKernel *kernel)
{
  LwHangWatch *watch = get_watch (self);

  return has_seen (watch, kernel) && watch->epoch == lw_inferior_get_epoch (self)
             ? lw_hang_ref (watch->hang)
             : NULL;
}

static LwHang *
look (LwHangWatch *self, const LwScope *scope, const LwKernel *kernel, GError **error)
{
  const LwStop *stop = lw_inferior_get_stop (scope->inferior);
  gboolean has_run = stop->reason == LW_STOP_INTERRUPT && stop->run_time >= SHORTEST_RUN;
  LwHang *hang = lw_hang_new (scope, kernel, error);

  if (hang == NULL)
    return NULL;

  if (has_run && has_seen (self, kernel) && self->stop_id != scope->view->stop_id)
    lw_hang_compare (hang, self->hang);
  g_clear_pointer (&self->hang, lw_hang_unref);
  self->hang = lw_hang_ref (hang);
  self->epoch = lw_inferior_get_epoch (scope->inferior);
  self->stop_id = scope->view->stop_id;
  self->kernel = kernel->id;
  self->grid = kernel->grid;
  return hang;
}

LwHang *
lw_scope_find_hang (const LwScope *self, const LwKernel *kernel, GError **error)
{
  g_autoptr (LwHangWatch) watch = g_object_ref (get_watch (self->inferior));
  LwHang *hang = NULL;

  lw_fiber_lock (&watch->lock);
  if (lw_job_check (self->job, error))
    {
      hang = lw_inferior_recall_hang (self->inferior, kernel);
      if (hang == NULL)
        hang = look (watch, self, kernel, error);
    }
  lw_fiber_unlock (&watch->lock);
  return hang;
}

static gboolean
break_all (gpointer data)
{
  LwHangWatch *self = data;

  self->break_source = 0;
  lw_runner_break_all (lw_inferior_get_runner (lw_addin_get_inferior (self)));
  return G_SOURCE_REMOVE;
}

static void
look_and_run (LwJob *job, gpointer data)
{
  LwHangWatch *self = data;
  LwInferior *inferior = lw_addin_get_inferior (self);
  g_autoptr (GError) error = NULL;
  g_autoptr (LwHang) hang = NULL;
  g_auto (LwScope) scope = { 0 };

  lw_scope_init (&scope, inferior, job, lw_inferior_get_view (inferior));
  hang = lw_scope_find_hang (&scope, lw_view_choose_kernel (scope.view), &error);
  if (lw_job_is_cancelled (job))
    return;

  if (hang == NULL)
    {
      lw_inferior_report_problem (inferior, "%s", error->message);
      return;
    }
  lw_runner_move (lw_inferior_get_runner (inferior), LW_MOVE_CONTINUE);
  self->break_source = g_timeout_add (RUN_MSEC, break_all, self);
}

gboolean
lw_inferior_look_again (LwInferior *self, GError **error)
{
  LwHangWatch *watch = get_watch (self);
  LwFreezeMode mode = lw_runner_get_mode (lw_inferior_get_runner (self));

  if (lw_freeze_mode_get_movers (mode, LW_MOVE_CONTINUE) != LW_MOVERS_ALL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Look Again needs all warps to run, and “%s” keeps some frozen."),
                    lw_freeze_mode_get_label (mode));

  g_clear_pointer (&watch->first_look, lw_job_unref);
  watch->first_look = lw_job_ref (lw_inferior_start_job (self, LW_PRIORITY_BACKGROUND, look_and_run,
                                                         g_object_ref (watch), g_object_unref));
  return TRUE;
}

/* The program may stop or end by itself first. */
static void
on_changed (LwHangWatch *self, LwInferior *inferior)
{
  if (lw_inferior_get_state (inferior) != LW_STATE_RUNNING)
    g_clear_handle_id (&self->break_source, g_source_remove);
}

static void
lw_hang_watch_attach (LwAddin *addin, LwInferior *inferior)
{
  g_signal_connect_object (inferior, "changed", G_CALLBACK (on_changed), addin, G_CONNECT_SWAPPED);
}

static gboolean
lw_hang_watch_is_busy (LwAddin *addin)
{
  LwHangWatch *self = LW_HANG_WATCH (addin);

  return self->first_look != NULL && !lw_job_is_finished (self->first_look);
}

static void
lw_hang_watch_reset (LwAddin *addin)
{
  LwHangWatch *self = LW_HANG_WATCH (addin);

  g_clear_handle_id (&self->break_source, g_source_remove);
  g_clear_pointer (&self->first_look, lw_job_unref);
  g_clear_pointer (&self->hang, lw_hang_unref);
}

static void
lw_hang_watch_dispose (GObject *object)
{
  lw_hang_watch_reset (LW_ADDIN (object));

  G_OBJECT_CLASS (lw_hang_watch_parent_class)->dispose (object);
}

static void
lw_hang_watch_class_init (LwHangWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_hang_watch_dispose;
  LW_ADDIN_CLASS (klass)->attach = lw_hang_watch_attach;
  LW_ADDIN_CLASS (klass)->is_busy = lw_hang_watch_is_busy;
  LW_ADDIN_CLASS (klass)->reset = lw_hang_watch_reset;
}

static void
lw_hang_watch_init (LwHangWatch *self)
{
}
