#include "core/capture/lw-gathering.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/base/lw-fiber.h"
#include "core/base/lw-json.h"
#include "core/capture/lw-dump-pipes.h"
#include "core/capture/lw-live-stacks.h"
#include "core/capture/lw-run-folder.h"
#include "core/recording/lw-recording.h"

#define MAX_ATTEMPTS 100

typedef struct
{
  const LwGathering *gathering;
  LwLiveStacks *stacks;
  guint n_busy;
  LwFiber *waiter;
  GMutex dump_turn;
} Batch;

/* The work on one process. The functions that run in a thread leave @live alone. */
typedef struct
{
  Batch *batch;
  LwJobProcess *live;
  LwCapturedProcess *process;
  gboolean is_first; /* the process is not in this gathering yet */
  char *name;
  int held_thread;
  guint64 traceback;
  LwRecording *recording;
} Task;

static char *
dup_path (const Task *self, const char *name, const char *suffix)
{
  return g_strconcat (self->batch->gathering->folder, "/", name, suffix, NULL);
}

static char *
dup_name (const LwJobProcess *live, const LwCapturedProcess *process)
{
  char *name;

  if (process->role == LW_ROLE_RANK)
    name = g_strdup_printf ("rank-%d", process->rank);
  else if (process->role == LW_ROLE_WORKER)
    name = g_strdup_printf ("rank-%d-%s-%d", process->rank, live->status.name, live->pid);
  else
    name = g_strdup_printf ("%s-%.*s-%d", live->status.name, (int) strcspn (process->host, "."),
                            process->host, live->pid);
  return g_strcanon (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
}

/* Two nodes may have the same rank, as may two steps of a job. */
static void
reserve_name (Task *self)
{
  g_autofree char *wanted = g_steal_pointer (&self->name);

  for (int i = 1; self->name == NULL && i < MAX_ATTEMPTS; i++)
    {
      g_autofree char *name = i == 1 ? g_strdup (wanted) : g_strdup_printf ("%s_%d", wanted, i);
      g_autofree char *path = dup_path (self, name, ".json");
      int fd = lw_private_file_create (path);

      if (fd < 0 && errno != EEXIST)
        return;
      if (fd >= 0 && close (fd) == 0)
        self->name = g_steal_pointer (&name);
    }
}

static char *
print_within_limit (LwCapturedProcess *process)
{
  char *text = lw_captured_process_print (process);

  for (int depth = 64; strlen (text) > LW_JSON_MAX_SIZE && depth > 0; depth /= 4)
    {
      for (guint i = 0; i < process->threads->len; i++)
        {
          LwCapturedThread *thread = process->threads->pdata[i];

          g_ptr_array_set_size (thread->frames, MIN (depth, (int) thread->frames->len));
          g_ptr_array_set_size (thread->python_frames,
                                MIN (depth, (int) thread->python_frames->len));
        }
      g_ptr_array_add (process->notes,
                       g_strdup_printf (_ ("The stacks have been cut to a depth of %d."), depth));
      g_free (text);
      text = lw_captured_process_print (process);
    }
  return text;
}

static void
write_description (gpointer data)
{
  Task *self = data;
  const LwGathering *gathering = self->batch->gathering;
  g_autofree char *path = dup_path (self, self->name, ".json");
  g_autofree char *text = print_within_limit (self->process);
  g_autoptr (GError) error = NULL;
  GStatBuf status;

  /* These are small, and may have what the dumps have left of another quarter. */
  if (lw_disk_check_room (gathering->folder, strlen (text), gathering->reserve / 2, &error) &&
      lw_private_file_write (path, text, &error))
    return;
  g_printerr (_ ("lanewise: Cannot write “%s”. %s\n"), path, error->message);
  if (g_stat (path, &status) == 0 && status.st_size == 0)
    g_unlink (path);
}

static void
take_stacks (gpointer data)
{
  Task *self = data;

  lw_live_stacks_take (self->batch->stacks, self->process, self->held_thread, self->traceback);
}

static void
write_stacks (gpointer data)
{
  Task *self = data;

  lw_live_stacks_resolve (self->batch->stacks, self->process);
  if (self->is_first)
    reserve_name (self);
  if (self->name != NULL)
    write_description (self);
}

static void
note_failure (Task *self, const char *sentence, const GError *error)
{
  if (error != NULL)
    g_ptr_array_add (self->process->notes, g_strconcat (sentence, " ", error->message, NULL));
}

static void
read_record (gpointer data)
{
  Task *self = data;
  const LwGathering *gathering = self->batch->gathering;
  g_autofree char *path =
      g_strdup_printf ("%s/%d" LW_RECORDER_SUFFIX, gathering->node_folder, self->process->pid);
  g_autoptr (GError) error = NULL;
  GStatBuf status = { 0 };

  g_stat (path, &status);
  if (lw_disk_check_room (gathering->folder, status.st_size, gathering->reserve, &error))
    self->recording = lw_recording_open (path, &error);
  note_failure (self, _ ("There is no record."), error);
}

static void
save_record (Task *self)
{
  g_autofree char *path = dup_path (self, self->name, LW_RECORDER_SUFFIX);
  g_autoptr (GError) error = NULL;

  lw_fiber_run_in_thread (read_record, self);
  if (self->recording != NULL)
    lw_recording_save (self->recording, path, &error);
  g_clear_pointer (&self->recording, lw_recording_unref);
  note_failure (self, _ ("There is no record."), error);
}

static void
save_dump (int fd, int pid, gpointer data)
{
  Task *self = data;
  const LwGathering *gathering = self->batch->gathering;
  g_autofree char *path = self->name != NULL ? dup_path (self, self->name, LW_DUMP_SUFFIX) : NULL;
  g_autoptr (GError) error = NULL;

  if (lw_dump_pipe_has_data (fd) ||
      lw_dump_pipe_trigger (fd, gathering->node_folder, pid, &self->batch->dump_turn, &error))
    lw_dump_pipe_save (fd, pid, path, gathering->reserve, &error);
  note_failure (self, _ ("There is no GPU dump."), error);
}

/* NULL if the process is to be dumped. A dump ends it. */
static const char *
find_obstacle (Task *self)
{
  const LwJobProcess *live = self->live;

  if (live->is_gone || live->dump_fd < 0 || live->end == LW_CAUSE_EXIT)
    return _ ("There is no GPU dump. The process had left the GPU.");
  if (live->traceback != 0)
    return _ ("There is no GPU dump. It would have ended the process before its traceback.");
  if (!self->batch->gathering->dumps_all && live->end != LW_CAUSE_SIGNAL && !live->is_terminated)
    return _ ("There is no GPU dump. It would have ended a process that might go on.");
  return NULL;
}

static void
gather_dump (Task *self)
{
  LwJobProcess *live = self->live;
  const char *obstacle;

  if (live->is_dumped)
    return;
  if (live->dump_fd >= 0 && lw_dump_pipe_has_data (live->dump_fd))
    {
      live->end = self->process->end = LW_CAUSE_EXCEPTION;
      live->is_outdated = FALSE;
    }
  else if (live->end == LW_CAUSE_EXCEPTION)
    return;
  else if ((obstacle = find_obstacle (self)) != NULL)
    {
      g_ptr_array_add (self->process->notes, g_strdup (obstacle));
      return;
    }
  else
    live->is_dumped = TRUE;

  /* The driver's abort() is no reason to fill the disk with a core file. */
  if (live->end != LW_CAUSE_SIGNAL)
    prlimit (live->pid, RLIMIT_CORE, &(struct rlimit){ 0 }, NULL);
  lw_job_process_use_dump_pipe (live, self->batch->gathering->node_folder, save_dump, self);
}

/* The launcher may be about to kill the process, so what is quick and tells most comes first. */
static void
gather (gpointer data)
{
  Task *self = data;
  Batch *batch = self->batch;

  lw_fiber_run_in_thread (take_stacks, self);
  lw_fiber_run_in_thread (write_stacks, self);
  if (self->live->uses_cuda)
    {
      if (self->name != NULL)
        save_record (self);
      gather_dump (self);
      if (self->name != NULL)
        lw_fiber_run_in_thread (write_description, self);
    }

  g_free (self->live->name);
  self->live->name = self->name;
  lw_captured_process_free (self->process);
  lw_job_process_unref (self->live);
  g_free (self);
  if (--batch->n_busy == 0)
    lw_fiber_wake (&batch->waiter);
}

static Task *
task_new (Batch *batch, LwJobProcess *live, GHashTable *all)
{
  LwCapturedProcess *process = lw_captured_process_new ();
  Task *self = g_new (Task, 1);

  process->role = lw_job_process_get_role (live, all);
  process->rank = process->role != LW_ROLE_LAUNCHER ? live->rank.number : -1;
  process->host = g_strdup (g_get_host_name ());
  process->pid = live->pid;
  process->command = g_strdupv (live->command);
  process->cause = batch->gathering->cause;
  lw_job_process_copy_end (live, process);

  *self = (Task){ batch,
                  lw_job_process_ref (live),
                  process,
                  live->gathering != batch->gathering->number,
                  .held_thread = live->end_thread,
                  live->traceback };
  self->name = self->is_first ? dup_name (live, process) : g_strdup (live->name);
  live->gathering = batch->gathering->number;
  live->is_outdated = FALSE;
  return self;
}

void
lw_gathering_run (const LwGathering *self, GHashTable *all)
{
  Batch batch = { self, lw_live_stacks_new () };
  GHashTableIter iter;
  LwJobProcess *live;

  g_mutex_init (&batch.dump_turn);
  for (g_hash_table_iter_init (&iter, all); g_hash_table_iter_next (&iter, NULL, (gpointer) &live);)
    if (live->is_outdated)
      {
        batch.n_busy++;
        lw_fiber_spawn (gather, task_new (&batch, live, all));
      }
  if (batch.n_busy > 0)
    lw_fiber_wait (&batch.waiter);
  g_mutex_clear (&batch.dump_turn);
  lw_live_stacks_free (batch.stacks);
}
