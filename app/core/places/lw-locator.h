#pragma once

#include "core/gdb/lw-job.h"
#include "core/places/lw-gpu-code.h"
#include "core/system/lw-gpu-types.h"

/* Where the GPU's threads stand in the source at one stop, and what they wait for.
 *
 * The line of a thread's PC is often not that place. A warp that waits at a barrier has run on past
 * it, a lane that waits for the rest of its warp has the last line of a branch that it may never
 * have taken, and optimised code has the lines of the libraries that were inlined into it.
 *
 * All that takes a job may wait. What a cancelled job is told is incomplete, and is not kept. */
typedef struct _LwLocator LwLocator;

typedef struct
{
  const char *file; /* interned, and perhaps relative; NULL without line information */
  int line;
  const char *label; /* interned: "lab.cu:29", else the function, else NULL */
} LwSourceLine;

/* Threads of one warp at one instruction. */
typedef struct
{
  LwFocus first;
  guint n_threads;
  guint64 pc;
  gboolean is_diverged; /* the warp has lanes elsewhere */

  LwWait wait;
  LwSourceLine source;
} LwThreadSet;

/* For whom a stack is read, to find the user's line that called the function that they are in. */
typedef enum
{
  LW_CALLERS_NONE,
  LW_CALLERS_OF_LIBRARIES, /* for threads in a library's source, or at a barrier */
  LW_CALLERS_ALL,          /* also for those in code without lines */
} LwCallers;

/* lw-locator.c */
LwLocator *lw_locator_new (LwGpuCode *code, GPtrArray *kernels);
LwLocator *lw_locator_ref (LwLocator *self);
void lw_locator_unref (LwLocator *self);
void lw_locator_note_moved (LwLocator *self, const LwFocus *thread);
void lw_locator_note_breakpoint (LwLocator *self, guint64 pc, const LwFocus *thread);
LwThreadSet lw_thread_set_of_slot (const LwWarpSlot *slot);
GArray *lw_locator_list_threads (
    LwLocator *self, LwJob *job, const LwKernel *kernel, int sm, GError **error);
void lw_locator_read_warp (LwLocator *self, LwJob *job, LwWarp *warp);

/* lw-locator-waits.c */
void lw_locator_find_waits (LwLocator *self, LwJob *job, GArray *sets);

/* lw-locator-lines.c */
LwSourceLine lw_locator_find_line (LwLocator *self, LwJob *job, guint64 address);
const char *lw_locator_find_kernel_file (LwLocator *self, LwJob *job, const LwFocus *thread);
void lw_locator_find_lines (LwLocator *self, LwJob *job, GArray *sets, LwCallers callers);
void lw_locator_correct_frames (
    LwLocator *self, LwJob *job, const LwWarp *warp, guint lane, GPtrArray *frames);
