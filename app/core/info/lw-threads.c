#include "core/info/lw-threads.h"

#include <glib/gi18n.h>

/* How deep to look for the user's code under a thread that waits in a library. */
#define MAX_LIBRARY_FRAMES 32

/* About a screenful, which is read before anything is shown. */
#define FIRST_THREADS 16

struct _LwThreads
{
  LwModel parent_instance;

  GPtrArray *threads; /* NULL if there are none */
  guint epoch;        /* in which they were all read; else 0 */
  int focus;          /* 0 if it is on the GPU */
};

G_DEFINE_FINAL_TYPE (LwThreads, lw_threads, LW_TYPE_MODEL)

guint
lw_threads_get_count (LwThreads *self)
{
  return self->threads != NULL ? self->threads->len : 0;
}

const LwHostThread *
lw_threads_get (LwThreads *self, guint index)
{
  return index < lw_threads_get_count (self) ? g_ptr_array_index (self->threads, index) : NULL;
}

gboolean
lw_threads_has_focus (LwThreads *self, const LwHostThread *thread)
{
  return thread->id == self->focus;
}

static gboolean
take_if_own (LwThreads *self, LwHostThread *thread, const LwFrame *frame)
{
  g_autofree char *path = lw_source_map_resolve (
      lw_inferior_get_source_map (lw_model_get_inferior (self)), frame->file);

  if (path != NULL)
    thread->own = lw_frame_copy (frame);
  return path != NULL;
}

static void
find_own_frame (LwThreads *self, LwJob *job, LwHostThread *thread)
{
  g_autoptr (GPtrArray) frames = NULL;

  if (take_if_own (self, thread, thread->top))
    return;

  frames = lw_gdb_list_frames (job, &(LwFocus){ .host_thread = thread->id }, 1, MAX_LIBRARY_FRAMES,
                               NULL);
  for (guint i = 0; frames != NULL && i < frames->len; i++)
    if (take_if_own (self, thread, g_ptr_array_index (frames, i)))
      return;
}

static void
store (LwThreads *self, GPtrArray *threads, const LwView *view, const char *notice)
{
  GPtrArray *old = self->threads;

  self->threads = threads != NULL ? g_ptr_array_ref (threads) : NULL;
  g_clear_pointer (&old, g_ptr_array_unref);
  self->epoch = 0;
  self->focus = view != NULL && view->kernel == NULL ? view->context.focus.host_thread : 0;
  lw_model_set_notice (self, notice);
}

static void
lw_threads_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwThreads *self = LW_THREADS (model);
  LwInferior *inferior = lw_model_get_inferior (self);
  guint epoch = lw_inferior_get_epoch (inferior);
  gboolean is_known = self->threads != NULL && self->epoch == epoch;
  g_autoptr (GPtrArray) threads = NULL;
  g_autoptr (GError) error = NULL;

  if (!lw_target_has_host (lw_inferior_get_target (inferior)))
    {
      store (self, NULL, view, _ ("A GPU dump holds no host threads. CUDA Info lists its warps."));
      return;
    }

  threads = is_known ? g_ptr_array_ref (self->threads) : lw_gdb_list_host_threads (job, &error);
  for (guint i = 0; !is_known && threads != NULL && i < threads->len; i++)
    {
      if (lw_job_is_cancelled (job))
        return;
      if (i == FIRST_THREADS)
        {
          store (self, threads, view, NULL);
          lw_model_changed (self);
          lw_job_set_priority (job, LW_PRIORITY_BACKGROUND);
        }
      find_own_frame (self, job, g_ptr_array_index (threads, i));
    }

  if (lw_job_is_cancelled (job))
    return;
  store (self, threads, view, error != NULL ? error->message : NULL);
  self->epoch = epoch;
}

static void
lw_threads_forget (LwModel *model)
{
  store (LW_THREADS (model), NULL, NULL, NULL);
}

const LwFrame *
lw_host_thread_get_frame (const LwHostThread *thread)
{
  return thread->own != NULL ? thread->own : thread->top;
}

char *
lw_host_thread_dup_inside (const LwHostThread *thread)
{
  const LwFrame *top = thread->top;

  if (lw_host_thread_get_frame (thread)->level == 0)
    return NULL;
  return top->function != NULL || top->library == NULL ? lw_frame_dup_name (top)
                                                       : lw_frame_dup_origin (top);
}

static void
lw_threads_describe (LwModel *model, JsonBuilder *builder)
{
  LwThreads *threads = LW_THREADS (model);
  const LwHostThread *thread;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; (thread = lw_threads_get (threads, i)) != NULL; i++)
    {
      g_autofree char *inside = lw_host_thread_dup_inside (thread);

      json_builder_begin_object (builder);
      lw_json_add_int (builder, "id", thread->id);
      lw_json_add_int (builder, "system_id", thread->system_id);
      lw_json_add_string (builder, "name", thread->name);
      lw_json_add_frame (builder, lw_host_thread_get_frame (thread));
      lw_json_add_string (builder, "inside", inside);
      lw_json_add_boolean (builder, "focus", lw_threads_has_focus (threads, thread));
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_threads_finalize (GObject *object)
{
  g_clear_pointer (&LW_THREADS (object)->threads, g_ptr_array_unref);

  G_OBJECT_CLASS (lw_threads_parent_class)->finalize (object);
}

static void
lw_threads_class_init (LwThreadsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_threads_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_threads_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_threads_forget;
  LW_MODEL_CLASS (klass)->describe = lw_threads_describe;
}

static void
lw_threads_init (LwThreads *self)
{
}
