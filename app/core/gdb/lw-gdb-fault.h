#pragma once

#include "core/gdb/lw-job.h"
#include "core/system/lw-gpu-types.h"

/* Threads of one block that follow each other, and stand at the same instruction. */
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

guint64 lw_gdb_get_error_pc (LwJob *job, const LwFocus *focus);
gboolean
lw_gdb_read_words (LwJob *job, const LwFocus *focus, LwWord *words, guint n_words, GError **error);
GArray *lw_gdb_list_thread_runs (LwJob *job, const LwKernel *kernel, int sm, GError **error);
