/* The user's focus and frame. They live here, not in the debugger, whose own are moved about by
 * every query. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/inferior/lw-inferior-focus.h"
#include "core/inferior/lw-inferior-private.h"
#include "core/system/lw-toolkit.h"

typedef struct
{
  LwInferior *inferior;
  LwFocus focus;
  int level;
  int number;       /* of a frame in the Call Stack, or -1 to go by the level */
  const char *file; /* interned, or NULL. A frame on this line is preferred */
  int line;
} Request;

static gboolean
has_source (LwInferior *self, const LwFrame *frame)
{
  g_autofree char *path = lw_source_map_resolve (self->services->source_map, frame->file);

  return path != NULL && !lw_toolkit_owns_source (frame->file);
}

/* The innermost frame whose source is here, else the innermost with a line, else the top. */
static const LwFrame *
choose_frame (LwInferior *self, GPtrArray *frames, gboolean on_device)
{
  const LwFrame *with_line = NULL;

  for (guint i = 0; i < frames->len; i++)
    {
      const LwFrame *frame = g_ptr_array_index (frames, i);

      /* A dump's source is often elsewhere, and that is no reason to leave the faulting frame. */
      if (frame->file != NULL &&
          (on_device ? lw_toolkit_is_user_source (frame->file) : has_source (self, frame)))
        return frame;
      /* A distribution's libraries have lines too, in files with relative names. */
      if (with_line == NULL && frame->file != NULL && g_path_is_absolute (frame->file))
        with_line = frame;
    }
  return with_line != NULL ? with_line : g_ptr_array_index (frames, 0);
}

/* The first instructions of inlined GPU code can have the line of its call. Whoever stops at that
 * line means the caller. */
static const LwFrame *
leave_inlined_start (GPtrArray *frames, const LwFrame *frame)
{
  for (guint i = 0; i < frames->len; i++)
    {
      const LwFrame *outer = g_ptr_array_index (frames, i);

      if (outer->level > frame->level && outer->pc == frame->pc && outer->file != NULL &&
          outer->line == frame->line && g_strcmp0 (outer->file, frame->file) == 0)
        frame = outer;
    }
  return frame;
}

static const LwFrame *
pick_frame (LwInferior *self, GPtrArray *frames, int level, gboolean on_device)
{
  const LwFrame *frame = level == LW_FRAME_WITH_SOURCE ? choose_frame (self, frames, on_device)
                                                       : g_ptr_array_index (frames, 0);

  return on_device ? leave_inlined_start (frames, frame) : frame;
}

/* Whether the view that is being read is the first of a stop. Its thread is known to exist, and
 * there is no other to stay with, so it is shown whatever the debugger fails to tell. */
static gboolean
is_at_stop (LwInferior *self)
{
  return self->view == NULL;
}

static gboolean
read_frames (LwInferior *self, LwJob *job, LwView *view, int level, GError **error)
{
  const LwFocus *focus = &view->context.focus;
  g_autoptr (GPtrArray) top = lw_view_list_frames (view, job, 0, 1, NULL);
  g_autoptr (GPtrArray) frames = NULL;
  g_autoptr (GError) failure = NULL;

  /* A thread without a stack can still be looked at, and Call Stack says what is wrong. */
  view->top_frame = top != NULL && top->len > 0 ? lw_frame_copy (g_ptr_array_index (top, 0))
                                                : lw_gdb_dup_top_frame (job, focus);
  if (view->top_frame == NULL && !is_at_stop (self) &&
      !lw_gdb_enter (job, &(LwContext){ *focus, 0 }, error))
    return FALSE;
  if (view->top_frame == NULL)
    view->top_frame = lw_gdb_parse_frame (NULL);

  if (level == 0 || (level < 0 && !focus->on_device &&
                     (level == LW_FRAME_OF_LINE || has_source (self, view->top_frame))))
    {
      view->frame = lw_frame_copy (view->top_frame);
      return TRUE;
    }

  frames = lw_view_list_frames (view, job, MAX (level, 0), level > 0 ? 1 : LW_MAX_LIBRARY_FRAMES,
                                &failure);
  for (guint i = 0; frames != NULL && i < frames->len; i++)
    lw_faults_correct_frame (self->faults, view, g_ptr_array_index (frames, i));
  if (frames != NULL && frames->len > 0)
    view->frame = lw_frame_copy (pick_frame (self, frames, level, focus->on_device));
  else if (level > 0 && failure != NULL)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("Frame %d cannot be read: %s"), level,
                    failure->message);
  else if (level > 0)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("The thread has no frame %d."), level);
  else
    view->frame = lw_frame_copy (view->top_frame);

  view->context.frame = view->frame->level;
  return TRUE;
}

/* For a thread that the debugger has refused to go to. */
static gboolean
explain_absence (LwJob *job, const LwView *view, GError **error)
{
  const LwFocus *focus = &view->context.focus;
  g_autofree char *block = lw_dim3_to_string (focus->block);
  g_autofree char *thread = lw_dim3_to_string (focus->thread);
  g_autofree char *size = NULL;
  g_autoptr (GArray) slots = NULL;

  if (view->kernel->grid_origin != LW_GRID_AT_LEAST &&
      !lw_dim3_contains (view->kernel->grid_dim, focus->block))
    {
      size = lw_dim3_to_string (view->kernel->grid_dim);
      return lw_fail (error, LW_ERROR_CONTEXT, _ ("There is no block %s: the grid’s size is %s."),
                      block, size);
    }
  if (!lw_dim3_contains (view->kernel->block_dim, focus->thread))
    {
      size = lw_dim3_to_string (view->kernel->block_dim);
      return lw_fail (error, LW_ERROR_CONTEXT, _ ("There is no thread %s: the block’s size is %s."),
                      thread, size);
    }

  slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));
  if (!lw_gdb_list_block_warps (job, focus->kernel, focus->block, slots, error))
    return FALSE;
  if (slots->len == 0)
    return lw_fail (error, LW_ERROR_CONTEXT,
                    _ ("Block %s is not resident: it has finished, or has not started yet."),
                    block);
  return lw_fail (error, LW_ERROR_CONTEXT, _ ("Thread %s of block %s has exited."), thread, block);
}

static void
note_gpu_error (LwView *view, const char *cause)
{
  if (view->gpu_error == NULL)
    view->gpu_error =
        g_strdup_printf (_ ("The debugger cannot list what is running on the GPU: %s"), cause);
}

/* If the thread @is_there, or can be reached, it does not matter that its warp cannot be listed. */
static gboolean
read_warp (LwJob *job, LwView *view, gboolean is_there, GError **error)
{
  const LwFocus *focus = &view->context.focus;
  g_autoptr (GError) failure = NULL;
  g_autoptr (LwFrame) top = NULL;

  view->kernel = lw_kernels_find (view->kernels, focus->kernel);
  if (view->kernel == NULL && view->gpu_error != NULL)
    return lw_fail (error, LW_ERROR_CONTEXT, "%s", view->gpu_error);
  if (view->kernel == NULL)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("Kernel %d is not running."), focus->kernel);

  view->lane = lw_lane_index_of (focus->thread, view->kernel->block_dim);
  if (lw_gdb_read_warp (job, focus, view->kernel, &view->warp, &failure))
    return TRUE;
  if (!is_there && g_error_matches (failure, LW_ERROR, LW_ERROR_CONTEXT))
    return explain_absence (job, view, error);

  note_gpu_error (view, failure->message);
  top = lw_gdb_dup_top_frame (job, focus);
  view->warp.lanes[view->lane] =
      (LwLane){ .exists = TRUE, .thread = focus->thread, .pc = top != NULL ? top->pc : 0 };
  return lw_job_check (job, error);
}

gboolean
lw_view_check_focus (const LwView *self, LwJob *job, const LwFocus *focus, GError **error)
{
  g_autoptr (LwView) view = lw_view_new (self->caches);

  view->context.focus = *focus;
  view->kernels = g_ptr_array_ref (self->kernels);
  return read_warp (job, view, FALSE, error);
}

gboolean
lw_view_check_upcoming (const LwView *self, LwJob *job, const LwFocus *thread, GError **error)
{
  const LwKernel *kernel = self->kernel;
  g_autofree char *block = lw_dim3_to_string (thread->block);
  g_autoptr (GArray) blocks = NULL;

  if (kernel == NULL || !thread->on_device || thread->kernel != kernel->id)
    return lw_fail (error, LW_ERROR_CONTEXT,
                    _ ("Only a thread of the focus kernel can be run to."));
  if (!lw_dim3_contains (kernel->grid_dim, thread->block) ||
      !lw_dim3_contains (kernel->block_dim, thread->thread))
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("The kernel has no such thread."));

  blocks = lw_gdb_list_blocks (job, kernel);
  if (blocks->len == 0 || lw_dim3_flatten (thread->block, kernel->grid_dim) <=
                              g_array_index (blocks, guint64, blocks->len - 1))
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("Block %s has already been started."), block);
  return lw_job_check (job, error);
}

static void
read_devices (LwInferior *self, LwJob *job, LwView *view)
{
  const LwDevice *first;

  if (self->view != NULL)
    {
      view->devices = g_ptr_array_ref (self->view->devices);
      view->kernels = g_ptr_array_ref (self->view->kernels);
    }
  else if (self->debugger.has_cuda)
    view->devices = lw_gdb_list_devices (job, &view->kernels);
  else
    {
      view->devices = g_ptr_array_new ();
      view->kernels = g_ptr_array_new ();
    }

  first = view->devices->len > 0 ? g_ptr_array_index (view->devices, 0) : NULL;
  if (self->debugger.is_too_old)
    view->gpu_error = lw_debugger_info_explain_age (&self->debugger);
  else if (first != NULL && first->error != NULL)
    note_gpu_error (view, first->error);

  if (view->gpu_error != NULL && is_at_stop (self) && view->context.focus.on_device &&
      first != NULL && view->kernels->len == 0)
    {
      LwKernel *kernel = lw_gdb_infer_kernel (job, &view->context.focus);

      if (kernel != NULL)
        g_ptr_array_add (view->kernels, kernel);
    }
}

/* For the first view of a stop. */
static LwLocator *
make_locator (LwInferior *self, LwView *view)
{
  LwCaches *caches = view->caches;
  LwLocator *locator = lw_locator_new (caches->code, view->kernels);

  lw_gpu_code_recheck (caches->code);
  LW_CALL_ADDINS (self, prepare_locator, locator);
  return locator;
}

LwView *
lw_inferior_read_view (
    LwInferior *self, LwJob *job, const LwFocus *focus, int frame, GError **error)
{
  g_autoptr (LwView) view = NULL;

  if (!lw_job_check (job, error))
    return NULL;

  view = lw_view_new (self->caches);
  view->stop_id = self->stop_id;
  view->context.focus = *focus;
  view->pid = lw_backend_get_pid (lw_job_get_backend (job));

  read_devices (self, job, view);
  view->locator =
      self->view != NULL ? lw_locator_ref (self->view->locator) : make_locator (self, view);

  if (focus->on_device && !read_warp (job, view, is_at_stop (self), error))
    return NULL;
  if (focus->on_device)
    lw_locator_read_warp (view->locator, job, &view->warp);
  if (!read_frames (self, job, view, frame, error) || !lw_job_check (job, error))
    return NULL;
  lw_view_settle_frame (view, job, self->faults);
  return lw_job_check (job, error) ? g_steal_pointer (&view) : NULL;
}

static LwView *
read_numbered_view (LwInferior *self, LwJob *job, const LwFocus *focus, int number, GError **error)
{
  g_autoptr (LwView) view =
      lw_inferior_read_view (self, job, focus, focus->on_device ? 0 : number, error);
  g_autoptr (GPtrArray) frames = NULL;

  if (view == NULL || view->frame->number == number)
    return g_steal_pointer (&view);

  frames = lw_view_list_stack (view, job, self->faults, number, 1, error);
  if (frames != NULL && frames->len == 0)
    lw_fail (error, LW_ERROR_CONTEXT, _ ("The thread has no frame %d."), number);
  if (frames == NULL || frames->len == 0 || !lw_job_check (job, error))
    return NULL;

  lw_frame_free (view->frame);
  view->frame = g_ptr_array_steal_index (frames, 0);
  view->context.frame = view->frame->level;
  return g_steal_pointer (&view);
}

static void
move_focus (LwJob *job, gpointer data)
{
  Request *request = data;
  LwInferior *self = request->inferior;
  g_autoptr (GError) error = NULL;
  LwView *view;

  if (!request->focus.on_device && request->focus.host_thread == 0)
    request->focus.host_thread = lw_gdb_get_current_host_thread (job);

  view = request->number >= 0
             ? read_numbered_view (self, job, &request->focus, request->number, &error)
             : lw_inferior_read_view (self, job, &request->focus, request->level, &error);
  if (view != NULL && request->file != NULL)
    lw_view_prefer_line (view, job, self->faults, request->file, request->line);
  if (lw_job_is_cancelled (job))
    g_clear_pointer (&view, lw_view_unref);

  if (view != NULL)
    {
      g_autofree char *message = lw_inferior_describe_view (self, view);

      lw_inferior_set_view (self, view);
      lw_inferior_set_state (self, self->state, message);
    }
  else if (!lw_job_is_cancelled (job))
    lw_inferior_report_problem (self, "%s", error->message);
}

static void
request_free (gpointer data)
{
  g_object_unref (((Request *) data)->inferior);
  g_free (data);
}

static void
request_view (LwInferior *self, Request request)
{
  g_object_ref (request.inferior);
  g_clear_pointer (&self->focus_job, lw_job_cancel_and_unref);
  self->focus_job = lw_job_start (self->backend, LW_PRIORITY_CONTROL, move_focus,
                                  g_memdup2 (&request, sizeof request), request_free);
}

void
lw_inferior_set_focus_on_line (LwInferior *self, const LwFocus *focus, const char *file, int line)
{
  if (self->view == NULL)
    return;

  if (self->past_view != NULL)
    lw_history_go_to_thread (self, self->steps_back, focus);
  else if (!focus->on_device && !lw_target_has_host (self->target))
    lw_inferior_report_problem (self, _ ("A GPU dump holds no host threads."));
  else
    request_view (
        self, (Request){ self, *focus, LW_FRAME_WITH_SOURCE, -1, g_intern_string (file), line });
}

void
lw_inferior_set_focus (LwInferior *self, const LwFocus *focus)
{
  lw_inferior_set_focus_on_line (self, focus, NULL, 0);
}

void
lw_inferior_set_context (LwInferior *self, const LwContext *context)
{
  if (lw_inferior_is_stopped (self))
    request_view (self, (Request){ self, context->focus, context->frame, -1 });
}

void
lw_inferior_focus_host (LwInferior *self)
{
  lw_inferior_set_focus (
      self, &(LwFocus){ .host_thread = self->stop != NULL ? self->stop->focus.host_thread : 0 });
}

void
lw_inferior_select_frame (LwInferior *self, int level)
{
  if (lw_inferior_is_stopped (self))
    request_view (self, (Request){ self, self->view->context.focus, 0, MAX (level, 0) });
}
