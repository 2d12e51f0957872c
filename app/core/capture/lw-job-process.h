#pragma once

#include "core/capture/lw-evidence.h"

/* A process of a captured job, as the monitor of its node knows it. Only the main thread uses it.
 */

typedef struct
{
  int number;  /* or -1 */
  int source;  /* which variable gave it: 0 for none, and more for a launcher that is further in */
  int n_ranks; /* that mpirun or srun was to start, or 0 */
  gboolean is_coupled; /* the job fails with it */
} LwJobRank;

/* A line of /proc/PID/task/TID/stat. */
typedef struct
{
  char name[64];
  char state;
  int parent;
  guint64 n_faults;
  GTimeSpan cpu_time;
  guint64 start;
  int n_threads;
} LwTaskStatus;

typedef struct
{
  int pid;
  LwTaskStatus status;
  GStrv command;
  char *program;
  LwJobRank rank;
  gboolean has_known_parent; /* had, when it started */
  guint64 environment;       /* the address of environ; 0 without the preloaded library */

  gboolean uses_cuda;
  int dump_fd; /* of the FIFO that the driver writes to, or -1 */
  guint dump_source;
  gboolean is_dumped;     /* on our request, so the driver is going to abort it */
  gboolean is_terminated; /* it is dying of SIGTERM */

  LwCause end;
  int end_number; /* the signal or the status */
  int end_thread;
  char *raised;
  guint64 traceback;   /* of that, while the process is held */
  gboolean is_leaving; /* it has said that it ends */
  gboolean is_gone;

  char *name;           /* of its files in the last gathering */
  guint gathering;      /* the number of that, or 0 */
  gboolean is_outdated; /* something has befallen it since */
} LwJobProcess;

typedef void (*LwDumpFunc) (int fd, int pid, gpointer data);

/* Of the whole process if @thread is 0. FALSE if there is none. */
gboolean lw_task_status_read (LwTaskStatus *self, int pid, int thread);
/* A script that only runs sleep, again and again, gets nowhere. */
gboolean lw_task_status_is_sleep (const LwTaskStatus *self);
/* The entries of a folder of /proc that are numbers, ascending, as ints. */
GArray *lw_proc_list_numbers (const char *folder);
/* The same for the threads of @pid, with the main one first. */
GArray *lw_proc_list_threads (int pid);
gboolean lw_proc_has_mapped (int pid, const char *part_of_path);
/* Returns how many bytes could be read. */
gsize lw_proc_read_memory (int pid, guint64 address, void *buffer, gsize size);

LwJobProcess *lw_job_process_new (int pid);
LwJobProcess *lw_job_process_ref (LwJobProcess *self);
void lw_job_process_unref (LwJobProcess *self);
/* Reads its status anew. FALSE if it has ended. */
gboolean lw_job_process_poll (LwJobProcess *self);
/* Reads its command and its rank anew, which it may have set for itself. */
void lw_job_process_identify (LwJobProcess *self);
/* Calls @func in a thread, with the FIFO of its dumps, which must be open and is not watched
 * afterwards. Only a fiber may call it. */
void lw_job_process_use_dump_pipe (LwJobProcess *self,
                                   const char *node_folder,
                                   LwDumpFunc func,
                                   gpointer data);
void lw_job_process_copy_end (const LwJobProcess *self, LwCapturedProcess *to);
gboolean lw_job_process_is_shell (const LwJobProcess *self);
/* Whether it has processes started elsewhere, as srun and ssh do. */
gboolean lw_job_process_is_client (const LwJobProcess *self);

/* @all holds the node's processes by their ids. */

LwRole lw_job_process_get_role (const LwJobProcess *self, GHashTable *all);
/* Whether it is a rank as its launcher sees it, or the program that such a shell has started. */
gboolean lw_job_process_leads_rank (const LwJobProcess *self, GHashTable *all);
/* Whether it is one of several copies that a program has started of itself. */
gboolean lw_job_process_is_copy (const LwJobProcess *self, GHashTable *all);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwJobProcess, lw_job_process_unref)
