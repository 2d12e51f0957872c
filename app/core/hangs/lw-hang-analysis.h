#pragma once

#include "core/hangs/lw-hang.h"
#include "core/sass/lw-mbarrier.h"

/* The work that makes an LwHang. It is private to this folder. All may wait. */

/* The resident threads of one block. */
typedef struct
{
  LwDim3 index;
  GArray *sets;        /* of LwLaneSet */
  GHashTable *shared;  /* what has been read of its memory */
  gboolean is_skipped; /* some of them have not been examined */
} LwResidentBlock;

typedef struct
{
  const LwScope *scope;
  const LwKernel *kernel;
  LwHang *hang;
  GPtrArray *blocks;       /* of LwResidentBlock, in grid order */
  const char *kernel_file; /* may be NULL */
  LwDim3 cluster_dim;      /* zeros if it is not known */

  GHashTable *global;    /* what has been read of that memory */
  GHashTable *constants; /* likewise */
  guint n_threads;       /* that have been examined */
  gboolean has_read_callees;
  LwFiberLock layout_lock;
  gboolean has_checked_layout;
  gboolean knows_layout; /* of its mbarriers */
} LwHangAnalysis;

#define lw_resident_block_at(block, index) (&g_array_index ((block)->sets, LwLaneSet, index))

/* lw-hang-memory.c */

/* Up to 8 bytes of global memory, or of the shared memory of @block. */
gboolean lw_hang_analysis_read (
    LwHangAnalysis *self, LwResidentBlock *block, LwAddress address, guint size, guint64 *value);
/* @key is an LW_SASS_CONSTANT(). */
gboolean lw_hang_analysis_read_constant (LwHangAnalysis *self, guint32 key, guint32 *value);
/* Whether the kernel's own code bears out the layout that lw_mbarrier_decode() takes for granted.
 */
gboolean lw_hang_analysis_knows_layout (LwHangAnalysis *self);
/* The function around @pc, and the index of that in it. NULL if it cannot be disassembled. */
const GArray *lw_hang_analysis_find_code (LwHangAnalysis *self, guint64 pc, guint *index);
/* Each gives NULL if the code cannot be found. */
LwCodeSection *lw_hang_analysis_find_section (LwHangAnalysis *self, guint64 pc);
LwCodeSection *lw_hang_analysis_find_callee (LwHangAnalysis *self, guint64 call, guint64 *callee);
LwCodeSection *lw_hang_analysis_find_kernel (LwHangAnalysis *self);

/* lw-hang-polls.c: finds what each set polls, and splits those whose lanes differ in that. */
void lw_hang_analysis_find_polls (LwHangAnalysis *self);

/* lw-hang-block.c: gives the sets their barriers, and those their counts. */
void lw_hang_analysis_find_barriers (LwHangAnalysis *self);
/* The hang owns it. */
LwBarrier *
lw_hang_analysis_add_barrier (LwHangAnalysis *self, LwBarrierKind kind, const LwLaneSet *first);
void lw_lane_set_wait_on (LwLaneSet *self, LwBarrier *barrier);

/* lw-hang-grid.c: before those, as it takes in the threads at a block's barrier. */
void lw_hang_analysis_find_grid_barrier (LwHangAnalysis *self);

/* lw-hang-cluster.c: after them. */
void lw_hang_analysis_find_cluster_barriers (LwHangAnalysis *self);

/* lw-hang-sources.c: gives the barriers their names and frames, and the sets that poll their lines.
 */
void lw_hang_analysis_find_sources (LwHangAnalysis *self);

/* lw-hang-patterns.c: sorts the blocks into patterns, and notes the state for a second look. */
void lw_hang_analysis_find_patterns (LwHangAnalysis *self);
