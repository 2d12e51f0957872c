/* Use of the processor says nothing, since CUDA, MPI and locks all spin while they wait. So a busy
 * thread is sampled. One that computes keeps coming to values that it has not had before, in its
 * registers or on its stack, and one that spins soon runs out of them. The libraries that wait do
 * count and read clocks, so there only the state of their caller is looked at. */

#include "core/capture/lw-progress.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"
#include "core/capture/lw-thread-reader.h"
#include "recorder/lw-recorder-format.h"

#define N_SAMPLES 12
#define SAMPLE_PAUSE_USEC 1500
#define STACK_WORDS 2048
#define RED_ZONE 128
#define MAX_VALUES (1 << 16)
#define MIN_FAULTS_A_SECOND 256
/* The kernel counts a thread's time in hundredths of a second. */
#define MIN_CPU_TIME (25 * G_TIME_SPAN_MILLISECOND)
#define BUSY_THREAD_PERCENT 10
#define BUSY_REST_PERCENT 25

#define SYSTEM_LIBRARY "/lib(c|pthread|rt|lanewise-capture)[.-][^/]*$|^\\[vdso"
/* Whatever these call is their own. */
#define MESSAGE_LIBRARY "/lib(mpi|nccl|nvshmem)[^/]*$"
/* These also call what does work: the program's own code, or the compiler of PTX. */
#define SPINNING_LIBRARY "/lib(cuda|gomp|omp|iomp5)[.-][^/]*$"
/* Those of the CUDA driver, of PyTorch's store and of ZeroMQ read and write in a job that hangs. */
#define SERVICE_THREAD "^(cuda-EvtHandlr|cuda[0-9a-f]{11}|pt_tcpstore.*|ZMQbg.*)$"

typedef struct
{
  guint round; /* the last in which it was there */
  guint64 n_bytes;
  LwTaskStatus status;
  GHashTable *values; /* hashes of each place with each value that it has had; may be NULL */
  guint64 call;       /* a hash of the stack, if it was in a call of MPI that blocks; else 0 */
  gboolean has_moved;
} Task;

struct _LwProgress
{
  char *node_folder;
  GHashTable *threads;   /* a Task by its id */
  GHashTable *processes; /* the same, with the bytes of its record */
  guint round;
  gint64 time;
  gboolean has_used_cuda;
};

typedef struct
{
  int pid;
  int id;
  Task *task;
} BusyThread;

static void
task_free (Task *self)
{
  g_clear_pointer (&self->values, g_hash_table_unref);
  g_free (self);
}

LwProgress *
lw_progress_new (const char *node_folder)
{
  LwProgress *self = g_new0 (LwProgress, 1);

  self->node_folder = g_strdup (node_folder);
  self->threads = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) task_free);
  self->processes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) task_free);
  self->time = g_get_monotonic_time ();
  return self;
}

void
lw_progress_free (LwProgress *self)
{
  g_hash_table_unref (self->processes);
  g_hash_table_unref (self->threads);
  g_free (self->node_folder);
  g_free (self);
}

static guint64
mix (guint64 hash, guint64 number)
{
  hash = (hash ^ hash >> 31 ^ number) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

static void
note_values (Task *task, guint64 first_place, const guint64 *values, gsize count)
{
  for (gsize i = 0; i < count; i++)
    if (values[i] != 0)
      task->has_moved |= g_hash_table_add (
          task->values, GSIZE_TO_POINTER (mix (mix (1, first_place + 8 * i), values[i])));
}

static const LwNativeFrame *
get_frame (const LwStoppedThread *thread, guint index)
{
  return &g_array_index (thread->frames, LwNativeFrame, index);
}

/* How many of the innermost frames belong to a library's wait. */
static guint
count_waiting_frames (const LwStoppedThread *thread)
{
  guint count = 0;

  for (guint i = thread->frames->len; i-- > 0;)
    if (lw_text_matches (get_frame (thread, i)->library, MESSAGE_LIBRARY))
      return i + 1;
  for (guint i = 0; i < thread->frames->len; i++)
    if (lw_text_matches (get_frame (thread, i)->library, SPINNING_LIBRARY))
      count = i + 1;
    else if (!lw_text_matches (get_frame (thread, i)->library, SYSTEM_LIBRARY))
      break;
  return count;
}

/* A loop of short calls may never be caught with a new value, but it is caught outside the call. */
static guint64
identify_call (const LwStoppedThread *thread, guint n_waiting)
{
  const LwNativeFrame *entry = n_waiting > 0 ? get_frame (thread, n_waiting - 1) : NULL;
  const char *name;
  guint64 hash = 1;

  if (entry == NULL || strstr (entry->library, "/libmpi") == NULL)
    return 0;
  name = dwfl_module_addrname (entry->module, entry->address - !entry->is_exact);
  if (name != NULL && lw_text_matches (name, "(?i)test|i_?m?probe|get_status"))
    return 0;
  for (guint i = n_waiting; i < thread->frames->len; i++)
    hash = mix (hash, get_frame (thread, i)->address);
  return hash;
}

static void
sample (const LwStoppedThread *thread, gpointer data)
{
  Task *task = data;
  guint n_waiting = count_waiting_frames (thread);
  guint64 call = identify_call (thread, n_waiting);
  const LwNativeFrame *frame;
  guint64 stack[STACK_WORDS];
  guint64 start;

  task->has_moved |= (task->call != 0 && call != task->call) || thread->frames->len == 0;
  task->call = call;
  if (n_waiting >= thread->frames->len)
    return;

  if (task->values == NULL)
    task->values = g_hash_table_new (NULL, NULL);
  else if (g_hash_table_size (task->values) > MAX_VALUES)
    g_hash_table_remove_all (task->values);

  frame = get_frame (thread, n_waiting);
  start = frame->stack_pointer - (n_waiting == 0 ? RED_ZONE : 0);
  if (n_waiting == 0)
    note_values (task, 0, (guint64 *) thread->registers->data, thread->registers->len);
  else
    note_values (task, 0, frame->saved, G_N_ELEMENTS (frame->saved));
  note_values (task, start, stack,
               lw_proc_read_memory (thread->id, start, stack, sizeof stack) / sizeof *stack);
}

static gboolean
has_any_moved (const GArray *busy)
{
  g_autoptr (GHashTable) readers =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) lw_thread_reader_free);

  for (guint i = 0; i < N_SAMPLES * busy->len; i++)
    {
      const BusyThread *thread = &g_array_index (busy, BusyThread, i % busy->len);
      LwThreadReader *reader = g_hash_table_lookup (readers, GINT_TO_POINTER (thread->pid));

      if (reader == NULL && (reader = lw_thread_reader_new (thread->id, NULL)) != NULL)
        g_hash_table_insert (readers, GINT_TO_POINTER (thread->pid), reader);
      thread->task->has_moved = FALSE;
      if (reader == NULL ||
          !lw_thread_reader_visit (reader, thread->id, sample, thread->task, NULL) ||
          thread->task->has_moved)
        return TRUE;
      if (i % busy->len == busy->len - 1)
        g_usleep (SAMPLE_PAUSE_USEC);
    }
  return FALSE;
}

/* What it has read and written. A kernel that does not tell gives a new number each time. */
static guint64
count_bytes (int pid, int thread)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/task/%d/io", pid, thread);
  g_autofree char *text = NULL;
  const char *written;

  if (!g_file_get_contents (path, &text, NULL, NULL) || !g_str_has_prefix (text, "rchar:") ||
      (written = strstr (text, "wchar:")) == NULL)
    return g_get_monotonic_time ();
  return g_ascii_strtoull (text + strlen ("rchar:"), NULL, 10) +
         g_ascii_strtoull (written + strlen ("wchar:"), NULL, 10);
}

static guint64
measure_record (LwProgress *self, int pid)
{
  g_autofree char *path = g_strdup_printf ("%s/%d" LW_RECORDER_SUFFIX, self->node_folder, pid);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  LwFileHeader header = { 0 };

  if (fd < 0)
    return 0;
  /* A recorder that has switched itself off hides the launches. */
  if (read (fd, &header, sizeof header) != sizeof header || header.failure != 0)
    header.length = g_get_monotonic_time ();
  close (fd);
  return header.length + ((guint64) header.generation << 32);
}

/* Stores the new numbers, and leaves the old ones in @before. */
static Task *
update_task (LwProgress *self, GHashTable *tasks, int id, Task now, Task *before)
{
  Task *task = g_hash_table_lookup (tasks, GINT_TO_POINTER (id));

  if (task == NULL || task->status.start != now.status.start)
    g_hash_table_insert (tasks, GINT_TO_POINTER (id), task = g_new0 (Task, 1));
  *before = *task;
  task->round = self->round;
  task->status = now.status;
  task->n_bytes = now.n_bytes;
  return task;
}

static gboolean
is_share (GTimeSpan cpu_time, GTimeSpan elapsed, int percent)
{
  return cpu_time >= MAX (MIN_CPU_TIME, elapsed * percent / 100);
}

/* Looks at what needs no stop, and adds the threads that are @busy. */
static gboolean
check_process (LwProgress *self, int pid, GTimeSpan elapsed, GArray *busy)
{
  g_autoptr (GArray) threads = lw_proc_list_threads (pid);
  Task now = { .n_bytes = measure_record (self, pid) };
  gboolean has_progress;
  GTimeSpan rest;
  Task before;

  if (!lw_task_status_read (&now.status, pid, 0) || lw_task_status_is_sleep (&now.status))
    return FALSE;
  update_task (self, self->processes, pid, now, &before);
  rest = now.status.cpu_time - before.status.cpu_time;
  self->has_used_cuda |= now.n_bytes != before.n_bytes;
  has_progress = now.status.n_faults >
                 before.status.n_faults + MIN_FAULTS_A_SECOND * elapsed / G_TIME_SPAN_SECOND;

  for (guint i = 0; i < threads->len; i++)
    {
      BusyThread thread = { pid, g_array_index (threads, int, i) };
      GTimeSpan cpu_time;

      if (!lw_task_status_read (&now.status, pid, thread.id) || now.status.state == 'Z')
        continue;
      now.n_bytes =
          lw_text_matches (now.status.name, SERVICE_THREAD) ? 0 : count_bytes (pid, thread.id);
      thread.task = update_task (self, self->threads, thread.id, now, &before);
      cpu_time = now.status.cpu_time - before.status.cpu_time;
      has_progress |=
          now.n_bytes != before.n_bytes || (now.status.state == 'D' && before.status.state == 'D');
      /* On a crowded machine a thread may get little time. */
      if (is_share (cpu_time, elapsed, BUSY_THREAD_PERCENT) ||
          (now.status.state == 'R' && before.status.state == 'R'))
        {
          g_array_append_val (busy, thread);
          rest -= cpu_time + MIN_CPU_TIME;
        }
    }
  return has_progress || is_share (rest, elapsed, BUSY_REST_PERCENT);
}

static gboolean
is_old (gpointer id, gpointer task, gpointer self)
{
  return ((Task *) task)->round != ((LwProgress *) self)->round;
}

static gboolean
check_processes (LwProgress *self, const GArray *pids, GArray *busy)
{
  GTimeSpan elapsed = g_get_monotonic_time () - self->time;
  gboolean has_progress = FALSE;

  self->round++;
  self->time += elapsed;
  for (guint i = 0; i < pids->len; i++)
    has_progress |= check_process (self, g_array_index (pids, int, i), elapsed, busy);
  g_hash_table_foreach_remove (self->threads, is_old, self);
  g_hash_table_foreach_remove (self->processes, is_old, self);
  return has_progress;
}

gboolean
lw_progress_check (LwProgress *self, const GArray *pids)
{
  g_autoptr (GArray) busy = g_array_new (FALSE, FALSE, sizeof (BusyThread));
  gboolean has_progress = check_processes (self, pids, busy) || self->has_used_cuda;

  self->has_used_cuda = FALSE;
  return has_progress || has_any_moved (busy);
}

void
lw_progress_skip (LwProgress *self, const GArray *pids)
{
  g_autoptr (GArray) busy = g_array_new (FALSE, FALSE, sizeof (BusyThread));

  check_processes (self, pids, busy);
}
