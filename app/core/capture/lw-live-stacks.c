#include "core/capture/lw-live-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"
#include "core/capture/lw-job-process.h"
#include "core/capture/lw-python-stack.h"
#include "core/recording/lw-symbolizer.h"
#include "recorder/lw-link.h"

#define DELETED " (deleted)"

/* A frame whose names have not been looked up. */
typedef struct
{
  LwHostFrame host;
  const LwObjectEntry *object; /* may be NULL */
  gboolean is_exact;
} BareFrame;

struct _LwLiveStacks
{
  GMutex symbols_lock;
  LwSymbolizer *symbolizer;
  GAsyncQueue *objects; /* owns the LwObjectEntries */
};

typedef struct
{
  LwLiveStacks *stacks;
  LwCapturedProcess *process;
  int held_thread;
  guint64 traceback;
  LwInterpreter interpreter;
  LwCapturedThread *thread;
} Taking;

LwLiveStacks *
lw_live_stacks_new (void)
{
  LwLiveStacks *self = g_new0 (LwLiveStacks, 1);

  g_mutex_init (&self->symbols_lock);
  self->symbolizer = lw_symbolizer_new (NULL, G_MAXINT64);
  self->objects = g_async_queue_new_full (g_free);
  return self;
}

void
lw_live_stacks_free (LwLiveStacks *self)
{
  lw_symbolizer_free (self->symbolizer);
  g_async_queue_unref (self->objects);
  g_mutex_clear (&self->symbols_lock);
  g_free (self);
}

/* A program that has been rebuilt as it ran can still be read through its process. */
static const LwObjectEntry *
get_object (Taking *self, Dwfl_Module *module)
{
  g_autofree char *link = g_strdup_printf ("/proc/%d/exe", self->process->pid);
  g_autofree char *program = NULL;
  const unsigned char *build_id;
  LwObjectEntry *object;
  GElf_Addr address;
  void **known;
  const char *path = dwfl_module_info (module, &known, NULL, NULL, NULL, NULL, NULL, NULL);
  int size;

  if (*known != NULL)
    return *known;
  if (g_str_has_suffix (path, DELETED) &&
      g_strcmp0 (program = g_file_read_link (link, NULL), path) == 0)
    path = link;

  object = g_malloc0 (sizeof *object + strlen (path) + 1);
  g_stpcpy ((char *) (object + 1), path);
  dwfl_module_getelf (module, &object->bias);
  size = dwfl_module_build_id (module, &build_id, &address);
  if (size > 0 && size <= (int) sizeof object->build_id)
    memcpy (object->build_id, build_id, object->build_id_size = size);
  g_async_queue_push (self->stacks->objects, object);
  return *known = object;
}

static gboolean
is_ours (const LwNativeFrame *frame)
{
  return strstr (frame->library, "/" LW_LINK_LIBRARY) != NULL;
}

/* The frames of the wait for the monitor, and of the signal that led to it. */
static guint
count_held_frames (const LwNativeFrame *frames, guint n_frames)
{
  guint count = 0;

  while (count < n_frames && !is_ours (&frames[count]))
    count++;
  if (count == n_frames)
    return 0;
  while (count < n_frames && is_ours (&frames[count]))
    count++;
  return count + (count < n_frames && frames[count].is_trampoline);
}

static void
add_note (LwCapturedProcess *process, char *note)
{
  if (g_ptr_array_find_with_equal_func (process->notes, note, g_str_equal, NULL))
    g_free (note);
  else
    g_ptr_array_add (process->notes, note);
}

static void
take_thread (const LwStoppedThread *stopped, gpointer data)
{
  Taking *self = data;
  const LwNativeFrame *frames = (const LwNativeFrame *) stopped->frames->data;
  guint first =
      stopped->id == self->held_thread ? count_held_frames (frames, stopped->frames->len) : 0;

  if (stopped->frames->len == LW_MAX_CAPTURED_FRAMES)
    add_note (self->process,
              g_strdup (_ ("A stack is very deep, and has only its innermost frames.")));
  for (guint i = first; i < stopped->frames->len; i++)
    {
      BareFrame *bare;

      if (is_ours (&frames[i]))
        continue;
      bare = g_new0 (BareFrame, 1);
      bare->host.frame.pc = frames[i].address;
      bare->host.frame.library =
          g_strdup (g_str_has_prefix (frames[i].library, "[vdso") ? "[vdso]" : frames[i].library);
      bare->is_exact = frames[i].is_exact;
      if (frames[i].is_trampoline)
        bare->host.frame.function = g_strdup ("<signal handler called>");
      else if (*frames[i].library == '/')
        bare->object = get_object (self, frames[i].module);
      g_ptr_array_add (self->thread->frames, bare);
    }
  if (stopped->id == self->held_thread && self->traceback != 0)
    lw_interpreter_read_traceback (&self->interpreter, stopped->id, self->traceback,
                                   self->thread->python_frames);
  else
    lw_interpreter_read_stack (&self->interpreter, stopped, self->thread->python_frames);
}

void
lw_live_stacks_take (LwLiveStacks *self,
                     LwCapturedProcess *process,
                     int held_thread,
                     guint64 traceback)
{
  g_autoptr (GArray) ids = lw_proc_list_threads (process->pid);
  g_autoptr (LwThreadReader) reader = NULL;
  Taking taking = { self, process, held_thread, traceback };

  for (guint i = 0; i < ids->len; i++)
    {
      int id = g_array_index (ids, int, i);
      g_autoptr (GError) error = NULL;
      LwTaskStatus status;

      if (!lw_task_status_read (&status, process->pid, id) || strchr ("ZX", status.state) != NULL)
        continue;
      if (reader == NULL && (reader = lw_thread_reader_new (id, &error)) != NULL)
        taking.interpreter = lw_interpreter_find (reader, id);

      taking.thread = lw_captured_thread_new (id);
      taking.thread->name = g_strdup (status.name);
      taking.thread->is_faulting = id == held_thread && process->end != LW_CAUSE_NONE;
      g_ptr_array_add (process->threads, taking.thread);
      if (reader != NULL)
        lw_thread_reader_visit (reader, id, take_thread, &taking, &error);
      if (error != NULL && !g_error_matches (error, LW_ERROR, LW_ERROR_CONTEXT))
        add_note (process, g_strdup_printf (_ ("Stacks are missing. %s"), error->message));
    }

  if (process->threads->len == 0)
    add_note (process, g_strdup (_ ("It had ended before its stacks could be taken.")));
  if (taking.interpreter.is_present && taking.interpreter.layout == NULL)
    add_note (process, g_strdup (_ ("The stacks of this version of Python cannot be read.")));
}

/* Those below main() are left out. */
static gboolean
resolve_frame (LwLiveStacks *self, const BareFrame *bare, GPtrArray *frames)
{
  const LwFrame *frame = &bare->host.frame;
  const GPtrArray *found =
      bare->object != NULL
          ? lw_symbolizer_look_up (self->symbolizer, bare->object, frame->pc + bare->is_exact)
          : &(GPtrArray){ &(gpointer){ (gpointer) bare }, 1 };
  LwHostFrame *copy = NULL;

  for (guint i = 0; i < found->len; i++)
    {
      g_ptr_array_add (frames, copy = lw_host_frame_copy (found->pdata[i]));
      /* Each function of MPI has this second name, for profilers. */
      if (copy->frame.function != NULL && g_str_has_prefix (copy->frame.function, "PMPI_"))
        memmove (copy->frame.function, copy->frame.function + 1, strlen (copy->frame.function));
      copy->frame.pc = frame->pc;
      lw_text_set (&copy->frame.library, frame->library);
    }
  return copy == NULL || g_strcmp0 (copy->frame.function, "main") != 0;
}

void
lw_live_stacks_resolve (LwLiveStacks *self, LwCapturedProcess *process)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->symbols_lock);

  for (guint i = 0; i < process->threads->len; i++)
    {
      LwCapturedThread *thread = process->threads->pdata[i];
      g_autoptr (GPtrArray) bare = thread->frames;

      thread->frames = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_host_frame_free);
      for (guint j = 0; j < bare->len && resolve_frame (self, bare->pdata[j], thread->frames); j++)
        ;
    }
}
