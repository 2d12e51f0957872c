#pragma once

#include "core/gdb/lw-job.h"
#include "core/gpu/lw-gpu-types.h"

/* Threads of one block that follow each other, and stand at the same instruction. */
typedef struct
{
  LwDim3 block;
  guint first; /* flat */
  guint count;
  guint64 pc;
  const char *file; /* interned; NULL without line information */
  int line;
} LwThreadRun;

guint64 lw_gdb_get_error_pc (LwJob *job, const LwFocus *focus);
gboolean lw_gdb_read_words (LwJob *job,
                            const LwFocus *focus,
                            const char *const *registers,
                            guint n_registers,
                            guint32 *values,
                            GError **error);
GArray *lw_gdb_list_thread_runs (LwJob *job, const LwKernel *kernel, GError **error);
