#pragma once

#include "core/gdb/lw-gdb-stack.h"
#include "core/places/lw-gpu-code.h"
#include "core/system/lw-gpu-types.h"

/* Where the GPU's threads are in the source at one stop, and what they wait for.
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
  guint32 lanes;        /* of its warp; 0 unless it is from lw_locator_list_threads() */

  LwWait wait;
  gboolean is_at_mbarrier; /* only from lw_locator_find_mbarriers() */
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

/* @kernels are those of the stop. */
LwLocator *lw_locator_new (LwGpuCode *code, GPtrArray *kernels);
LwLocator *lw_locator_ref (LwLocator *self);
void lw_locator_unref (LwLocator *self);
/* The warp of @thread has been stepped since the whole GPU last ran. */
void lw_locator_note_moved (LwLocator *self, const LwFocus *thread);
/* A breakpoint at @pc stopped the GPU, in @thread. That is not a GPU thread if steps have been made
 * since. */
void lw_locator_note_breakpoint (LwLocator *self, guint64 pc, const LwFocus *thread);
/* The threads that the debugger has at @pc are inside the call of assert() at @call. */
void lw_locator_note_assert (LwLocator *self, guint64 pc, guint64 call);
/* Its active lanes. */
LwThreadSet lw_thread_set_of_slot (const LwWarpSlot *slot);
/* The resident threads of @kernel on one @sm, or on all for -1: a new array of LwThreadSets with
 * their waits, in grid order. */
GArray *lw_locator_list_threads (
    LwLocator *self, LwJob *job, const LwKernel *kernel, int sm, GError **error);
/* Finds what the lanes of @warp wait for. */
void lw_locator_read_warp (LwLocator *self, LwJob *job, LwWarp *warp);

/* lw-locator-waits.c */

/* Fills in the waits of LwThreadSets. Each of their blocks needs one for each of its warps. */
void lw_locator_find_waits (LwLocator *self, LwJob *job, GArray *sets);
/* Marks the LwThreadSets that are in a loop which only tries an mbarrier again. */
void lw_locator_find_mbarriers (LwLocator *self, LwJob *job, GArray *sets);

/* lw-locator-lines.c */

/* Most kernels have helpers for waiting. The line that calls one tells more than those inside it.
 * @name may be NULL. */
gboolean lw_function_is_wait_helper (const char *name);
/* The line of an instruction; for a library's or such a helper's, the user's line that it was
 * inlined into, if any. */
LwSourceLine lw_locator_find_line (LwLocator *self, LwJob *job, guint64 address);
/* The inline chain of an instruction, as new LwFrames, innermost first. The last is the function
 * that holds it. Code that was not built with -lineinfo has only that one: with -G, the debugger
 * lists the inlined calls as frames. */
GPtrArray *lw_locator_list_frames (LwLocator *self, LwJob *job, guint64 address);
/* The same without the name of the last, and with no frame at all for other code. */
GPtrArray *lw_locator_list_inlined (LwLocator *self, LwJob *job, guint64 address);
/* The instruction whose inline chain is true of @pc, which is nearly always that one itself. */
guint64 lw_locator_find_origin (LwLocator *self, LwJob *job, const LwFocus *thread, guint64 pc);
/* Where the kernel of @thread is defined. NULL if that is not known. */
const char *lw_locator_find_kernel_file (LwLocator *self, LwJob *job, const LwFocus *thread);
/* Fills in the sources of LwThreadSets whose waits are known. */
void lw_locator_find_lines (LwLocator *self, LwJob *job, GArray *sets, LwCallers callers);
/* Gives LwFrames of a lane the lines that it is shown on. @warp has been read by the locator. */
void lw_locator_correct_frames (
    LwLocator *self, LwJob *job, const LwWarp *warp, guint lane, GPtrArray *frames);
