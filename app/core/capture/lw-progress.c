#include "core/capture/lw-progress.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/lw-text.h"
#include "core/capture/lw-driver-pages.h"
#include "core/capture/lw-job-process.h"
#include "core/capture/lw-samples.h"
#include "recorder/lw-recorder-format.h"

#define N_SAMPLES 12
#define N_LEARNING_SAMPLES 400
#define LEARNING_TIME (300 * G_TIME_SPAN_MILLISECOND)
#define SAMPLE_PAUSE_USEC 500
#define MIN_FAULTS_A_SECOND 256
/* The kernel counts a thread's time in hundredths of a second. */
#define MIN_CPU_TIME (25 * G_TIME_SPAN_MILLISECOND)
#define BUSY_THREAD_PERCENT 10
#define BUSY_REST_PERCENT 25

/* Those of the CUDA driver, of PyTorch's store and of ZeroMQ read and write in a job that hangs. */
#define SERVICE_THREAD "^(cuda-EvtHandlr|cuda[0-9a-f]{11}|pt_tcpstore.*|ZMQbg.*)$"

typedef struct
{
  guint round; /* the last in which it was there */
  guint64 n_bytes;
  LwTaskStatus status;
  LwSamples *samples; /* may be NULL */
  guint n_samples;
  guint64 driver_pages; /* a hash, for a process */
} Task;

struct _LwProgress
{
  char *node_folder;
  GHashTable *threads;   /* a Task by its id */
  GHashTable *processes; /* the same, with the bytes of its record */
  guint round;
  gint64 time;
};

typedef struct
{
  int pid;
  int id;
  Task *task;
  gboolean is_asleep;
  LwSleep sleep;
  LwThreadReader *reader;
  LwInterpreter interpreter;
  gboolean has_moved;
} Candidate;

static void
task_free (Task *self)
{
  g_clear_pointer (&self->samples, lw_samples_free);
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

static void
sample (const LwStoppedThread *thread, gpointer data)
{
  Candidate *self = data;

  if (self->task->samples == NULL)
    self->task->samples = lw_samples_new ();
  self->has_moved =
      self->is_asleep
          ? lw_samples_add_sleeping (self->task->samples, thread, &self->sleep, &self->interpreter)
          : lw_samples_add_busy (self->task->samples, thread, &self->interpreter);
}

/* One that cannot be sampled counts as moving if it is busy. */
static gboolean
has_moved (Candidate *self, GHashTable *readers)
{
  LwThreadReader *reader = g_hash_table_lookup (readers, GINT_TO_POINTER (self->pid));

  if (reader == NULL && (reader = lw_thread_reader_new (self->id, NULL)) != NULL)
    g_hash_table_insert (readers, GINT_TO_POINTER (self->pid), reader);
  if (reader != self->reader)
    self->interpreter = lw_interpreter_find (self->reader = reader, self->id);
  self->has_moved = !self->is_asleep;
  if (self->reader != NULL)
    lw_thread_reader_visit (self->reader, self->id, sample, self, NULL);
  return self->has_moved;
}

/* The values of a thread that spins should all be met before long, so a thread that has had few
 * samples gets more, also when the answer is known. */
static gboolean
has_any_moved (const GArray *candidates)
{
  g_autoptr (GHashTable) readers =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) lw_thread_reader_free);
  gint64 deadline = g_get_monotonic_time () + LEARNING_TIME;
  gboolean has_sampled = TRUE;
  gboolean result = FALSE;

  for (guint turn = 0; has_sampled; turn++, g_usleep (SAMPLE_PAUSE_USEC))
    {
      gboolean has_time = g_get_monotonic_time () < deadline;

      has_sampled = FALSE;
      for (guint i = 0; i < candidates->len; i++)
        {
          Candidate *thread = &g_array_index (candidates, Candidate, i);
          guint n_samples = thread->task->n_samples;

          if (n_samples == 0 || (!result && turn < (thread->is_asleep ? 1 : N_SAMPLES)) ||
              (result && has_time && !thread->is_asleep && n_samples < N_LEARNING_SAMPLES))
            {
              thread->task->n_samples++;
              result |= has_moved (thread, readers);
              has_sampled = TRUE;
            }
        }
    }
  return result;
}

/* A stop does these calls no harm: they go on for the time that is left. */
static gboolean
read_sleep (int thread, gboolean has_slept, LwSleep *sleep)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/syscall", thread);
  g_autofree char *text = NULL;
  gint64 number;
  char *at;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return FALSE;
  number = g_ascii_strtoll (text, &at, 10);
  for (guint i = 0; i < G_N_ELEMENTS (sleep->arguments); i++)
    sleep->arguments[i] = g_ascii_strtoull (at, &at, 16);
  return number == SYS_nanosleep || number == SYS_clock_nanosleep ||
         (number == SYS_restart_syscall && has_slept) ||
         (number == SYS_pselect6 && sleep->arguments[0] == 0);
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

/* Looks at what needs no stop, and adds the threads that are to be sampled. */
static gboolean
check_process (LwProgress *self,
               const LwWatchedProcess *process,
               GTimeSpan elapsed,
               GArray *candidates)
{
  int pid = process->pid;
  g_autoptr (GArray) threads = lw_proc_list_threads (pid);
  Task now = { .n_bytes = measure_record (self, pid) };
  gboolean has_progress;
  GTimeSpan rest;
  Task before;

  if (!lw_task_status_read (&now.status, pid, 0) || lw_task_status_is_sleep (&now.status))
    return FALSE;
  update_task (self, self->processes, pid, now, &before);
  rest = now.status.cpu_time - before.status.cpu_time;
  has_progress = now.n_bytes != before.n_bytes ||
                 now.status.n_faults >
                     before.status.n_faults + MIN_FAULTS_A_SECOND * elapsed / G_TIME_SPAN_SECOND;

  for (guint i = 0; i < threads->len; i++)
    {
      Candidate thread = { pid, g_array_index (threads, int, i) };
      GTimeSpan cpu_time;

      if (!lw_task_status_read (&now.status, pid, thread.id) || now.status.state == 'Z')
        continue;
      now.n_bytes =
          lw_text_matches (now.status.name, SERVICE_THREAD) ? 0 : count_bytes (pid, thread.id);
      thread.task = update_task (self, self->threads, thread.id, now, &before);
      cpu_time = now.status.cpu_time - before.status.cpu_time;
      /* Somebody may be looking at it with a debugger. */
      has_progress |= now.status.state == 't' || now.n_bytes != before.n_bytes ||
                      (now.status.state == 'D' && before.status.state == 'D');
      /* On a crowded machine a thread may get little time. */
      if (is_share (cpu_time, elapsed, BUSY_THREAD_PERCENT) ||
          (now.status.state == 'R' && before.status.state == 'R'))
        {
          g_array_append_val (candidates, thread);
          rest -= cpu_time + MIN_CPU_TIME;
        }
      else if (!process->is_launcher &&
               read_sleep (thread.id, thread.task->samples != NULL, &thread.sleep))
        {
          thread.is_asleep = TRUE;
          g_array_append_val (candidates, thread);
        }
    }
  return has_progress || is_share (rest, elapsed, BUSY_REST_PERCENT);
}

/* The host may be far ahead of its GPU, and wait for it. */
static gboolean
has_gpu_moved (LwProgress *self)
{
  gboolean result = FALSE;
  GHashTableIter iter;
  gpointer pid;
  Task *task;

  for (g_hash_table_iter_init (&iter, self->processes);
       g_hash_table_iter_next (&iter, &pid, (gpointer) &task);)
    {
      gboolean has_record = task->n_bytes != 0;
      guint64 hash = has_record ? lw_driver_pages_hash (GPOINTER_TO_INT (pid)) : 0;

      result |= hash != task->driver_pages;
      task->driver_pages = hash;
    }
  return result;
}

static gboolean
is_old (gpointer id, gpointer task, gpointer self)
{
  return ((Task *) task)->round != ((LwProgress *) self)->round;
}

gboolean
lw_progress_check (LwProgress *self, const GArray *processes)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  GTimeSpan elapsed = g_get_monotonic_time () - self->time;
  gboolean has_progress = FALSE;

  self->round++;
  self->time += elapsed;
  for (guint i = 0; i < processes->len; i++)
    has_progress |=
        check_process (self, &g_array_index (processes, LwWatchedProcess, i), elapsed, candidates);
  g_hash_table_foreach_remove (self->threads, is_old, self);
  g_hash_table_foreach_remove (self->processes, is_old, self);
  return has_progress || has_gpu_moved (self) || has_any_moved (candidates);
}
