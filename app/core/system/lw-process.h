#pragma once

#include "core/base/lw-row.h"

#define LW_TYPE_PROCESS (lw_process_get_type ())
G_DECLARE_FINAL_TYPE (LwProcess, lw_process, LW, PROCESS, LwRow)

/* A process of this machine. */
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
LwProcessUsage lw_process_measure (int pid, gboolean with_descendants);
/* Whether a gdbserver or cuda-gdbserver that has been suspended is debugging the process. */
gboolean lw_process_has_suspended_server (int pid);
/* A new array of LwProcess, for the user's other processes: those with CUDA first, then the newest.
 * It may block, so call it in a thread. */
GPtrArray *lw_process_list (void);
gboolean lw_process_is_suspended (int pid);
/* Whether all its threads have ended, and only wait for its debugger or parent to notice. */
gboolean lw_process_is_dead (int pid);
/* Whether it has been sent SIGKILL, or has ended. */
gboolean lw_process_is_dying (int pid);
/* Whether it has a thread that has neither ended nor been stopped. */
gboolean lw_process_is_running (int pid);
/* Of its main thread. FALSE if there is no such process. */
gboolean lw_process_blocks_signal (int pid, int number);
/* Finds what rules out attaching, whatever rights the debugger has. */
gboolean lw_process_check (int pid, GError **error);
/* For after the debugger has failed to attach: it only says “Operation not permitted”. */
void lw_process_explain_refusal (int pid, GError **error);
/* What keeps this user from attaching to their own processes, with the remedy; or NULL. */
const char *lw_process_get_ptrace_limit (void);
