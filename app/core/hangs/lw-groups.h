#pragma once

#include "core/hangs/lw-hang-barrier.h"
#include "core/places/lw-locator.h"
#include "core/sass/lw-poll.h"

/* Threads of one warp at one instruction, which wait on the same. */
typedef struct
{
  LwThreadSet threads;
  LwPoll poll;           /* without its inputs */
  LwBarrier *barrier;    /* that they wait on, or NULL */
  LwBarrier *awaited_by; /* one that they are known to hold up, or NULL */
} LwLaneSet;

/* Threads at one line, which wait on the same. */
typedef struct
{
  const char *file; /* interned; the innermost in the user's own code, or NULL */
  int line;
  gboolean names_file; /* the line alone would be taken for one of the kernel's own file */
  guint64 pc;          /* sets groups without a line apart */
  LwWait wait;
  const LwBarrier *barrier;    /* NULL in the groups of a whole kernel */
  const LwBarrier *awaited_by; /* likewise */
  guint n_threads;
  guint n_warps;
  LwFocus first;
  LwDim3 block_dim;
  gboolean names_block;

  /*< private >*/
  const char *label;
  guint64 last_warp;
  guint n_launched; /* in its warps */
} LwThreadGroup;

/* Adds LwLaneSets, which are in grid order, to an array of LwThreadGroup. */
void lw_thread_groups_add (GArray *groups,
                           const LwKernel *kernel,
                           const GArray *sets,
                           gboolean is_one_block);
/* Puts those that wait first, each kind by line. */
void lw_thread_groups_sort (GArray *groups, const char *kernel_file);
/* "3 warps wait at the barrier on line 94; warp 2 is at line 92" */
char *lw_thread_groups_describe (const GArray *groups);

/* "3 warps wait at the barrier on line 94" */
char *lw_thread_group_describe (const LwThreadGroup *self);
/* "3 warps" */
char *lw_thread_group_dup_members (const LwThreadGroup *self);
/* "line 94" */
char *lw_thread_group_dup_place (const LwThreadGroup *self);
