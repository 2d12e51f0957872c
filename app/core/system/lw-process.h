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

LwProcessUsage lw_process_measure (int pid, gboolean with_descendants);
gboolean lw_process_has_suspended_server (int pid);
GPtrArray *lw_process_list (void);
gboolean lw_process_is_suspended (int pid);
gboolean lw_process_is_dead (int pid);
gboolean lw_process_is_running (int pid);
gboolean lw_process_blocks_signal (int pid, int number);
gboolean lw_process_check (int pid, GError **error);
void lw_process_explain_refusal (int pid, GError **error);
const char *lw_process_get_ptrace_limit (void);
