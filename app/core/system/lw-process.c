#include "core/system/lw-process.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"

G_DEFINE_FINAL_TYPE (LwProcess, lw_process, LW_TYPE_ROW)

static char *
read_entry (LwMachine *machine, int pid, const char *name, gsize *length)
{
  g_autofree char *path = lw_machine_dup_proc_path (machine, pid, name);
  char *contents = NULL;

  return lw_file_read (path, &contents, length, NULL) ? contents : NULL;
}

/* The first number of a line of /proc/PID/status, or -1. */
static gint64
read_status (LwMachine *machine, int pid, const char *key, guint base)
{
  g_autofree char *status = read_entry (machine, pid, "status", NULL);
  g_autofree char *label = g_strdup_printf ("\n%s:", key);
  const char *found = status != NULL ? strstr (status, label) : NULL;

  return found != NULL ? (gint64) g_ascii_strtoull (found + strlen (label), NULL, base) : -1;
}

static gboolean
has_state (LwMachine *machine, int pid, const char *letters)
{
  static const char label[] = "\nState:\t";
  g_autofree char *status = read_entry (machine, pid, "status", NULL);
  const char *found = status != NULL ? strstr (status, label) : NULL;

  return found != NULL && strchr (letters, found[strlen (label)]) != NULL;
}

static gboolean
has_thread_in_state (LwMachine *machine, int pid, const char *letters)
{
  g_autofree char *path = lw_machine_dup_proc_path (machine, pid, "task");
  g_auto (GStrv) threads = lw_file_list (path);

  for (char **name = threads; *name != NULL; name++)
    if (has_state (machine, (int) g_ascii_strtoll (*name, NULL, 10), letters))
      return TRUE;
  return FALSE;
}

gboolean
lw_process_is_suspended (LwMachine *machine, int pid)
{
  return has_state (machine, pid, "T");
}

gboolean
lw_process_has_suspended_server (LwMachine *machine, int pid)
{
  int tracer = (int) read_status (machine, pid, "TracerPid", 10);
  g_autofree char *name = tracer > 0 ? read_entry (machine, tracer, "comm", NULL) : NULL;

  return name != NULL && strstr (name, "gdbserver") != NULL &&
         lw_process_is_suspended (machine, tracer);
}

/* Also that of the children that it has waited for. */
static GTimeSpan
read_cpu_time (LwMachine *machine, int pid)
{
  /* After the name, which can hold blanks: utime, stime, cutime and cstime. */
  static const guint first = 12;
  static const guint last = 15;
  g_autofree char *stat = read_entry (machine, pid, "stat", NULL);
  const char *name_end = stat != NULL ? strrchr (stat, ')') : NULL;
  g_auto (GStrv) fields = g_strsplit (name_end != NULL ? name_end : "", " ", -1);
  gint64 ticks = 0;

  for (guint i = first; i <= last && i < g_strv_length (fields); i++)
    ticks += g_ascii_strtoll (fields[i], NULL, 10);
  return ticks * G_TIME_SPAN_SECOND / sysconf (_SC_CLK_TCK);
}

LwProcessUsage
lw_process_measure (LwMachine *machine, int pid, gboolean with_descendants)
{
  gint64 kibibytes = MAX (read_status (machine, pid, "RssAnon", 10), 0) +
                     MAX (read_status (machine, pid, "VmSwap", 10), 0);
  LwProcessUsage usage = { (guint64) kibibytes * 1024, read_cpu_time (machine, pid) };
  g_autofree char *entry = g_strdup_printf ("task/%d/children", pid);
  g_autofree char *list = with_descendants ? read_entry (machine, pid, entry, NULL) : NULL;
  g_auto (GStrv) children = g_strsplit (list != NULL ? g_strstrip (list) : "", " ", -1);

  for (guint i = 0; children[i] != NULL; i++)
    {
      LwProcessUsage more =
          lw_process_measure (machine, (int) g_ascii_strtoll (children[i], NULL, 10), TRUE);

      usage.memory += more.memory;
      usage.cpu_time += more.cpu_time;
    }
  return usage;
}

gboolean
lw_process_is_dead (LwMachine *machine, int pid)
{
  return has_state (machine, pid, "Z") && !has_thread_in_state (machine, pid, "RSDTt");
}

gboolean
lw_process_is_dying (LwMachine *machine, int pid)
{
  gint64 pending = read_status (machine, pid, "ShdPnd", 16);

  return has_state (machine, pid, "ZX") || (pending > 0 && (pending >> (SIGKILL - 1) & 1) != 0);
}

gboolean
lw_process_is_running (LwMachine *machine, int pid)
{
  return has_thread_in_state (machine, pid, "RSD");
}

gboolean
lw_process_blocks_signal (LwMachine *machine, int pid, int number)
{
  gint64 mask = read_status (machine, pid, "SigBlk", 16);

  return mask != -1 && ((guint64) mask >> (number - 1) & 1) != 0;
}

static gboolean
is_lanewise (LwMachine *machine, int pid)
{
  return machine == NULL && pid == getpid ();
}

static gboolean
is_ours (LwMachine *machine, int pid)
{
  return lw_machine_get_user (machine) == 0 ||
         read_status (machine, pid, "Uid", 10) == lw_machine_get_user (machine);
}

/* NULL for kernel threads and zombies, which have no command line. */
static LwProcess *
process_new (LwMachine *machine, int pid)
{
  gsize length = 0;
  g_autofree char *command = read_entry (machine, pid, "cmdline", &length);
  g_autofree char *maps = NULL;
  LwProcess *self;

  if (length == 0)
    return NULL;
  for (gsize i = 0; i < length; i++)
    if ((guchar) command[i] < ' ')
      command[i] = ' ';
  maps = read_entry (machine, pid, "maps", NULL);

  self = g_object_new (LW_TYPE_PROCESS, NULL);
  self->pid = pid;
  self->command = g_strstrip (lw_text_for_display (command));
  self->uses_cuda = maps != NULL && strstr (maps, "/libcuda.so") != NULL;
  return self;
}

static int
compare (gconstpointer a, gconstpointer b)
{
  const LwProcess *left = *(LwProcess *const *) a;
  const LwProcess *right = *(LwProcess *const *) b;

  return left->uses_cuda != right->uses_cuda ? right->uses_cuda - left->uses_cuda
                                             : right->pid - left->pid;
}

typedef struct
{
  LwMachine *machine;
  GAsyncQueue *found;
} Listing;

static void
add_process (gpointer name, gpointer data)
{
  Listing *self = data;
  int pid = (int) g_ascii_strtoll (name, NULL, 10);
  LwProcess *process = pid > 0 && !is_lanewise (self->machine, pid) && is_ours (self->machine, pid)
                           ? process_new (self->machine, pid)
                           : NULL;

  if (process != NULL)
    g_async_queue_push (self->found, process);
}

GPtrArray *
lw_process_list (LwMachine *machine)
{
  GPtrArray *processes = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *path = lw_machine_dup_path (machine, "/proc");
  g_auto (GStrv) names = lw_file_list (path);
  g_autoptr (GAsyncQueue) found = g_async_queue_new ();

  lw_machine_for_each (machine, &(GPtrArray){ (gpointer *) names, g_strv_length (names) },
                       add_process, &(Listing){ machine, found });
  for (LwProcess *process; (process = g_async_queue_try_pop (found)) != NULL;)
    g_ptr_array_add (processes, process);
  g_ptr_array_sort (processes, compare);
  return processes;
}

gboolean
lw_process_check (LwMachine *machine, int pid, GError **error)
{
  gint64 tracer = read_status (machine, pid, "TracerPid", 10);

  if (read_status (machine, pid, "Pid", 10) < 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("There is no process %d. It may have ended."), pid);
  if (is_lanewise (machine, pid))
    return lw_fail (error, LW_ERROR_FAILED, _ ("Process %d is Lanewise itself."), pid);
  if (tracer > 0)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("Process %d is already being debugged by process %d. Detach that debugger first."), pid,
        (int) tracer);
  return TRUE;
}

const char *
lw_process_get_ptrace_limit (LwMachine *machine)
{
  g_autofree char *path = lw_machine_dup_path (machine, "/proc/sys/kernel/yama/ptrace_scope");
  g_autofree char *scope = NULL;

  if (!lw_file_read (path, &scope, NULL, NULL) || *scope == '0')
    return NULL;
  if (*scope == '3')
    return _ ("kernel.yama.ptrace_scope is 3, which forbids all debugging. Lower it in "
              "/etc/sysctl.d and restart the machine.");
  if (lw_machine_get_user (machine) == 0)
    return NULL;
  return _ ("kernel.yama.ptrace_scope does not let you attach. Allow it with “sudo sysctl "
            "kernel.yama.ptrace_scope=0”.");
}

void
lw_process_explain_refusal (LwMachine *machine, int pid, GError **error)
{
  const char *cause = lw_process_get_ptrace_limit (machine);

  if (!lw_process_check (machine, pid, error))
    return;
  if (!is_ours (machine, pid))
    cause = _ ("It belongs to another user. Run Lanewise as that user.");
  else if (cause == NULL)
    cause = _ ("It may have ended or be protected, or a container forbids ptrace: start the "
               "container with --cap-add=SYS_PTRACE.");
  lw_fail (error, LW_ERROR_FAILED, _ ("The system refused to attach to process %d. %s"), pid,
           cause);
}

static void
lw_process_finalize (GObject *object)
{
  g_free (LW_PROCESS (object)->command);

  G_OBJECT_CLASS (lw_process_parent_class)->finalize (object);
}

static void
lw_process_class_init (LwProcessClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_process_finalize;
}

static void
lw_process_init (LwProcess *self)
{
}
