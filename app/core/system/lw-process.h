#pragma once

#include "core/base/lw-machine.h"
#include "core/base/lw-row.h"

#define LW_TYPE_PROCESS (lw_process_get_type ())
G_DECLARE_FINAL_TYPE (LwProcess, lw_process, LW, PROCESS, LwRow)

/* A process. On another machine, each of the functions here blocks. */
struct _LwProcess
{
  LwRow parent_instance;

  int pid;
  char *command; /* for display */
  gboolean uses_cuda;
};

typedef struct
{
  guint64 memory; /* in bytes, without mapped files */
  GTimeSpan cpu_time;
} LwProcessUsage;

/* Nothing, if there is no such process. */
LwProcessUsage lw_process_measure (LwMachine *machine, int pid, gboolean with_descendants);
/* Whether a gdbserver or cuda-gdbserver that has been suspended is debugging the process. */
gboolean lw_process_has_suspended_server (LwMachine *machine, int pid);
/* A new array of LwProcess, for the user's other processes: those with CUDA first, then the newest.
 * It may block, so call it in a thread. */
GPtrArray *lw_process_list (LwMachine *machine);
gboolean lw_process_is_suspended (LwMachine *machine, int pid);
/* Whether all its threads have ended, and only wait for its debugger or parent to notice. */
gboolean lw_process_is_dead (LwMachine *machine, int pid);
/* Whether it has been sent SIGKILL, or has ended. */
gboolean lw_process_is_dying (LwMachine *machine, int pid);
/* Whether it has a thread that has neither ended nor been stopped. */
gboolean lw_process_is_running (LwMachine *machine, int pid);
/* Of its main thread. FALSE if there is no such process. */
gboolean lw_process_blocks_signal (LwMachine *machine, int pid, int number);
/* Finds what rules out attaching, whatever rights the debugger has. */
gboolean lw_process_check (LwMachine *machine, int pid, GError **error);
/* For after the debugger has failed to attach: it only says “Operation not permitted”. */
void lw_process_explain_refusal (LwMachine *machine, int pid, GError **error);
/* What keeps this user from attaching to their own processes, with the remedy; or NULL. */
const char *lw_process_get_ptrace_limit (LwMachine *machine);
