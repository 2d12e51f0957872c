#pragma once

#include "core/base/lw-space.h"
#include "core/gdb/lw-gdb-stack.h"

#define LW_COUNT_UNKNOWN G_MININT

typedef enum
{
  LW_BARRIER_KIND_BLOCK, /* __syncthreads(), or a named one */
  LW_BARRIER_KIND_MBARRIER,
  LW_BARRIER_KIND_WARP,
  LW_BARRIER_KIND_CLUSTER,
  LW_BARRIER_KIND_GRID,
  LW_BARRIER_KIND_FLAG,    /* any other memory that a loop polls */
  LW_BARRIER_KIND_NOTHING, /* the loop is endless, and reads no memory */
} LwBarrierKind;

/* Something that threads wait on. */
typedef struct
{
  LwBarrierKind kind;
  LwFocus first; /* of those threads */
  guint n_threads;
  GPtrArray *frames;   /* LwFrames of that one's wait, innermost first */
  gboolean is_certain; /* else they may have just passed it */

  int number;         /* of a block's barrier; LW_COUNT_UNKNOWN if it is not known */
  guint32 mask;       /* of a warp's */
  LwAddress address;  /* of an mbarrier, a flag, or a grid's counter */
  char *name;         /* "full" or "full+8"; NULL if it has none */
  gboolean is_inside; /* it is somewhere in the variable of that name */

  /* Each may be LW_COUNT_UNKNOWN. A grid's barrier counts blocks, and an mbarrier whatever arrives.
   * The others count threads. */
  int expected;
  int missing;
  int missing_bytes; /* negative if more have come than were announced */
  int parity;
  const char *unknown_because; /* a sentence; NULL if there is nothing to say */

  guint size; /* of a flag */
  gboolean has_value;
  guint64 value;
  gboolean has_others; /* more addresses are polled at the same place */

  /* The flat indices (guint64) of the threads of its block, or the blocks of its grid, that have
   * exited while it may count on them. */
  GArray *exited;
} LwBarrier;

LwBarrier *lw_barrier_new (LwBarrierKind kind, const LwFocus *first);
void lw_barrier_free (LwBarrier *self);
/* Whether only the threads of one block can wait on it. */
gboolean lw_barrier_is_of_block (const LwBarrier *self);

/* "`full`", "barrier 1", "the cluster’s barrier" */
char *lw_barrier_dup_name (const LwBarrier *self);
/* "512 bytes that have not come"; NULL if that is not known. */
char *lw_barrier_describe_missing (const LwBarrier *self);
/* "holds 7"; NULL unless it is a flag whose value is known. */
char *lw_barrier_describe_value (const LwBarrier *self);
/* "threads 100–127 have exited"; NULL if none has that it may count on. */
char *lw_barrier_describe_exited (const LwBarrier *self);
/* Adds members to an open object. */
void lw_barrier_describe (const LwBarrier *self, JsonBuilder *builder);
