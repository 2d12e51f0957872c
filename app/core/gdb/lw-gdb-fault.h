#pragma once

#include "core/gdb/lw-job.h"
#include "core/system/lw-gpu-types.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* Threads of one block that follow each other, and are at the same instruction. */
typedef struct
{
  LwDim3 block;
  guint first; /* flat */
  guint count;
  guint64 pc;
} LwThreadRun;

typedef struct
{
  const char *name;
  guint32 value;
  gboolean is_known;
} LwWord;

/* The faulting instruction of the thread's warp. 0 unless the hardware has named one. */
guint64 lw_gdb_get_error_pc (LwJob *job, const LwFocus *focus);
/* Reads 32-bit registers and predicates, such as "R6" and "P0". FALSE if there is no such thread.
 */
gboolean
lw_gdb_read_words (LwJob *job, const LwFocus *focus, LwWord *words, guint n_words, GError **error);
/* Appends those (guint64) of the thread's top @n_frames frames, outermost first. */
void
lw_gdb_list_return_addresses (LwJob *job, const LwFocus *focus, int n_frames, GArray *addresses);
/* All resident threads of @kernel on one @sm, or on all for -1, as LwThreadRuns, block by block. */
GArray *lw_gdb_list_thread_runs (LwJob *job, const LwKernel *kernel, int sm, GError **error);
