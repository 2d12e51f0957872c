#include "core/capture/lw-job-process.h"

#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/base/lw-fiber.h"
#include "core/base/lw-text.h"
#include "core/capture/lw-dump-pipes.h"

#define MAX_VARIABLES 4096
#define MAX_DEPTH 256
#define SLURM_SOURCE 1

/* torchrun may run under mpirun, and that under Slurm. The first is that of no launcher. */
static const struct
{
  const char *rank;
  const char *needed; /* a batch script has SLURM_PROCID too, and is no task of a step */
  const char *count;
} rank_variables[] = {
  { NULL },       { "SLURM_PROCID", "SLURM_STEP_ID", "SLURM_STEP_NUM_TASKS" },
  { "PMI_RANK" }, { "OMPI_COMM_WORLD_RANK", NULL, "OMPI_COMM_WORLD_SIZE" },
  { "RANK" },
};

static const char *const shells[] = {
  "sh", "bash", "dash", "zsh", "ksh", "csh", "tcsh", "time", "timeout", NULL,
};

static const char *const clients[] = {
  "srun", "salloc", "sbatch", "ssh", "docker", "podman", "kubectl", NULL,
};

static const char *const launchers[] = {
  "mpirun", "mpiexec", "orterun",       "orted",           "prterun",
  "prte",   "prted",   "mpiexec.hydra", "hydra_pmi_proxy", NULL,
};

static char *
read_entry (int pid, const char *name, gsize *size)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  char *content = NULL;

  g_file_get_contents (path, &content, size, NULL);
  return content;
}

static GStrv
read_words (int pid, const char *name)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  gsize size = 0;
  g_autofree char *content = read_entry (pid, name, &size);

  /* A process that has given itself a title fills the rest with NULs. */
  while (size > 0 && content[size - 1] == '\0')
    size--;
  for (gsize at = 0; at < size; at += strlen (content + at) + 1)
    g_strv_builder_add (words, content + at);
  return g_strv_builder_end (words);
}

gboolean
lw_task_status_read (LwTaskStatus *self, int pid, int thread)
{
  enum
  {
    STATE,
    PARENT,
    MINOR_FAULTS = 7,
    MAJOR_FAULTS = 9,
    USER_TIME = 11,
    SYSTEM_TIME,
    N_THREADS = 17,
    START = 19,
    N_FIELDS
  };
  g_autofree char *entry =
      thread != 0 ? g_strdup_printf ("task/%d/stat", thread) : g_strdup ("stat");
  g_autofree char *text = read_entry (pid, entry, NULL);
  const char *name = text != NULL ? strchr (text, '(') : NULL;
  char *at = name != NULL ? strrchr (text, ')') : NULL;
  guint64 fields[N_FIELDS];

  if (at == NULL || strlen (at) < strlen (") R"))
    return FALSE;
  g_snprintf (self->name, sizeof self->name, "%.*s", (int) (at - name - 1), name + 1);
  self->state = at[2];
  at += strlen (") R");
  for (int i = PARENT; i < N_FIELDS; i++)
    fields[i] = g_ascii_strtoull (at, &at, 10);

  self->parent = (int) fields[PARENT];
  self->n_faults = fields[MINOR_FAULTS] + fields[MAJOR_FAULTS];
  self->cpu_time = (GTimeSpan) (fields[USER_TIME] + fields[SYSTEM_TIME]) * G_TIME_SPAN_SECOND /
                   sysconf (_SC_CLK_TCK);
  self->n_threads = (int) fields[N_THREADS];
  self->start = fields[START];
  return TRUE;
}

gboolean
lw_task_status_is_sleep (const LwTaskStatus *self)
{
  return g_str_equal (self->name, "sleep");
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return *(const int *) a - *(const int *) b;
}

GArray *
lw_proc_list_numbers (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (int));
  gint64 number;

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_ascii_string_to_signed (name, 10, 1, G_MAXINT, &number, NULL))
      g_array_append_vals (numbers, &(int){ (int) number }, 1);
  g_array_sort (numbers, compare_numbers);
  return numbers;
}

GArray *
lw_proc_list_threads (int pid)
{
  g_autofree char *folder = g_strdup_printf ("/proc/%d/task", pid);
  GArray *threads = lw_proc_list_numbers (folder);
  guint index;

  if (g_array_binary_search (threads, &pid, compare_numbers, &index))
    g_array_prepend_val (g_array_remove_index (threads, index), pid);
  return threads;
}

gsize
lw_proc_read_memory (int pid, guint64 address, void *buffer, gsize size)
{
  gssize count = process_vm_readv (pid, &(struct iovec){ buffer, size }, 1,
                                   &(struct iovec){ GSIZE_TO_POINTER (address), size }, 1, 0);

  return MAX (count, 0);
}

LwJobProcess *
lw_job_process_new (int pid)
{
  LwJobProcess *self = g_rc_box_new0 (LwJobProcess);

  self->pid = pid;
  self->command = g_new0 (char *, 1);
  self->program = g_strdup ("");
  self->rank.number = -1;
  self->dump_fd = -1;
  return self;
}

LwJobProcess *
lw_job_process_ref (LwJobProcess *self)
{
  return g_rc_box_acquire (self);
}

static void
job_process_clear (gpointer data)
{
  LwJobProcess *self = data;

  g_clear_handle_id (&self->dump_source, g_source_remove);
  if (self->dump_fd >= 0)
    close (self->dump_fd);
  g_strfreev (self->command);
  g_free (self->program);
  g_free (self->raised);
  g_free (self->name);
}

void
lw_job_process_unref (LwJobProcess *self)
{
  g_rc_box_release_full (self, job_process_clear);
}

gboolean
lw_job_process_poll (LwJobProcess *self)
{
  LwTaskStatus status;

  self->is_gone = self->is_gone || !lw_task_status_read (&status, self->pid, 0) ||
                  (self->status.start != 0 && status.start != self->status.start) ||
                  (strchr ("ZX", status.state) != NULL && status.n_threads <= 1);
  if (!self->is_gone)
    self->status = status;
  return !self->is_gone;
}

/* Only the beginning of each variable, which is enough for a number. NULL if it cannot be read. */
static GStrv
read_live_environment (const LwJobProcess *self)
{
  g_autoptr (GStrvBuilder) variables = g_strv_builder_new ();
  g_autofree guint64 *addresses = g_new (guint64, MAX_VARIABLES);
  guint64 list;
  gsize size;

  if (lw_proc_read_memory (self->pid, self->environment, &list, sizeof list) != sizeof list)
    return NULL;
  size = lw_proc_read_memory (self->pid, list, addresses, MAX_VARIABLES * sizeof *addresses);
  for (gsize i = 0; i < size / sizeof *addresses && addresses[i] != 0; i++)
    {
      char text[48] = "";

      lw_proc_read_memory (self->pid, addresses[i], text, sizeof text - 1);
      g_strv_builder_add (variables, text);
    }
  return g_strv_builder_end (variables);
}

static int
get_number (GStrv environment, const char *name, int fallback)
{
  const char *text = name != NULL ? g_environ_getenv (environment, name) : NULL;
  gint64 number;

  return text != NULL && g_ascii_string_to_signed (text, 10, 0, G_MAXINT, &number, NULL)
             ? (int) number
             : fallback;
}

void
lw_job_process_identify (LwJobProcess *self)
{
  g_autofree char *link = g_strdup_printf ("/proc/%d/exe", self->pid);
  g_autofree char *program = g_file_read_link (link, NULL);
  g_auto (GStrv) environment = NULL;
  gboolean is_new = g_str_equal (self->program, "");

  if (!lw_job_process_poll (self) || program == NULL)
    return;
  lw_text_set (&self->program, program);
  g_strfreev (self->command);
  self->command = read_words (self->pid, "cmdline");

  if (is_new || (environment = read_live_environment (self)) == NULL)
    environment = read_words (self->pid, "environ");
  self->rank = (LwJobRank){ -1 };
  for (int i = 1; i < (int) G_N_ELEMENTS (rank_variables); i++)
    if (get_number (environment, rank_variables[i].rank, -1) >= 0 &&
        (rank_variables[i].needed == NULL ||
         get_number (environment, rank_variables[i].needed, -1) >= 0))
      self->rank = (LwJobRank){ get_number (environment, rank_variables[i].rank, -1), i,
                                get_number (environment, rank_variables[i].count, 0) };
  self->rank.is_coupled =
      self->rank.source > SLURM_SOURCE ||
      (self->rank.source == SLURM_SOURCE && lw_proc_has_mapped (self->pid, "/libmpi"));
}

typedef struct
{
  LwDumpFunc func;
  int fd;
  int pid;
  gpointer data;
} DumpCall;

static void
call_dump_func (gpointer data)
{
  const DumpCall *call = data;

  call->func (call->fd, call->pid, call->data);
}

/* A FIFO that has had a writer stays at its end, so it is opened anew. At no time may it be without
 * a reader, or the driver would wait for one. */
void
lw_job_process_use_dump_pipe (LwJobProcess *self,
                              const char *node_folder,
                              LwDumpFunc func,
                              gpointer data)
{
  g_autoptr (LwJobProcess) kept = lw_job_process_ref (self);
  DumpCall call = { func, g_steal_fd (&self->dump_fd), self->pid, data };

  g_clear_handle_id (&self->dump_source, g_source_remove);
  lw_fiber_run_in_thread (call_dump_func, &call);
  if (!self->is_gone)
    self->dump_fd = lw_dump_pipe_open (node_folder, self->pid);
  close (call.fd);
}

void
lw_job_process_copy_end (const LwJobProcess *self, LwCapturedProcess *to)
{
  to->end = self->end;
  lw_text_set (&to->raised, self->end == LW_CAUSE_UNCAUGHT ? self->raised : NULL);
  to->signal = self->end == LW_CAUSE_SIGNAL ? self->end_number : 0;
  to->status = self->end == LW_CAUSE_EXIT ? self->end_number : 0;
}

gboolean
lw_proc_has_mapped (int pid, const char *part_of_path)
{
  g_autofree char *maps = read_entry (pid, "maps", NULL);

  return maps != NULL && strstr (maps, part_of_path) != NULL;
}

/* The name of a script's process is the script's. */
static gboolean
is_one_of (const LwJobProcess *self, const char *const *names)
{
  const char *slash = strrchr (self->program, '/');

  return g_strv_contains (names, self->status.name) ||
         (slash != NULL && g_strv_contains (names, slash + 1));
}

gboolean
lw_job_process_is_shell (const LwJobProcess *self)
{
  return is_one_of (self, shells);
}

gboolean
lw_job_process_is_client (const LwJobProcess *self)
{
  return is_one_of (self, clients);
}

static const LwJobProcess *
get_parent (const LwJobProcess *self, GHashTable *all)
{
  return g_hash_table_lookup (all, GINT_TO_POINTER (self->status.parent));
}

static gboolean
has_same_rank (const LwJobProcess *self, const LwJobProcess *other)
{
  return other != NULL && self->rank.source == other->rank.source &&
         self->rank.number == other->rank.number;
}

static gboolean
descends_from (const LwJobProcess *self, const LwJobProcess *ancestor, GHashTable *all)
{
  for (guint depth = 0; self != NULL && depth < MAX_DEPTH; depth++)
    if ((self = get_parent (self, all)) == ancestor)
      return TRUE;
  return FALSE;
}

/* A rank's process is the oldest that uses CUDA, or else the oldest that is no shell. */
static gboolean
precedes (const LwJobProcess *self, const LwJobProcess *other)
{
  if (self->uses_cuda != other->uses_cuda)
    return self->uses_cuda;
  if (lw_job_process_is_shell (self) != lw_job_process_is_shell (other))
    return lw_job_process_is_shell (other);
  return self->status.start != other->status.start ? self->status.start < other->status.start
                                                   : self->pid < other->pid;
}

LwRole
lw_job_process_get_role (const LwJobProcess *self, GHashTable *all)
{
  gboolean is_first = self->rank.number >= 0;
  gboolean starts_others = FALSE;
  const LwJobProcess *other;
  GHashTableIter iter;

  if (lw_job_process_is_client (self) || is_one_of (self, launchers))
    return LW_ROLE_LAUNCHER;
  for (g_hash_table_iter_init (&iter, all);
       g_hash_table_iter_next (&iter, NULL, (gpointer) &other);)
    {
      if (other->rank.source > self->rank.source && descends_from (other, self, all))
        return LW_ROLE_LAUNCHER;
      starts_others |= other->status.parent == self->pid || other->rank.source > self->rank.source;
      is_first &= !has_same_rank (self, other) || !precedes (other, self);
    }
  if (is_first)
    return LW_ROLE_RANK;
  if (starts_others && lw_job_process_is_shell (self))
    return LW_ROLE_LAUNCHER;
  return self->rank.number >= 0 ? LW_ROLE_WORKER : LW_ROLE_PROCESS;
}

gboolean
lw_job_process_leads_rank (const LwJobProcess *self, GHashTable *all)
{
  const LwJobProcess *parent = get_parent (self, all);

  if (self->rank.number < 0 || (parent == NULL && self->has_known_parent))
    return FALSE;
  return !has_same_rank (self, parent) ||
         (lw_job_process_is_shell (parent) &&
          (strstr (self->program, "/python") != NULL || lw_proc_has_mapped (self->pid, "/libmpi")));
}

gboolean
lw_job_process_is_copy (const LwJobProcess *self, GHashTable *all)
{
  const LwJobProcess *parent = get_parent (self, all);
  const LwJobProcess *other;
  GHashTableIter iter;

  if (parent == NULL || lw_job_process_is_shell (self) ||
      !g_str_equal (parent->program, self->program))
    return FALSE;
  for (g_hash_table_iter_init (&iter, all);
       g_hash_table_iter_next (&iter, NULL, (gpointer) &other);)
    if (other != self && other->status.parent == parent->pid &&
        g_str_equal (other->program, self->program))
      return TRUE;
  return FALSE;
}
