#pragma once

#include "core/base/lw-focus.h"
#include "core/system/lw-gpu-generation.h"

typedef struct
{
  int id;
  char *name; /* "NVIDIA H200" */
  char *chip;
  char *architecture; /* "sm_90" */
  char *pci_bus;
  int n_sms;
  int warps_per_sm;
  int registers_per_lane;
  GArray *active_sms; /* of int, ascending */
  char *error;        /* why it or its kernels could not be listed; else NULL */
} LwDevice;

typedef struct
{
  guint64 id;
  int device;
  const char *state; /* interned */
} LwGpuContext;

typedef enum
{
  LW_GRID_LISTED,
  LW_GRID_CORRECTED, /* the debugger has it wrong */
  LW_GRID_AT_LEAST,  /* it is only known to enclose the resident blocks */
} LwGridOrigin;

/* A running grid. */
typedef struct
{
  int id;
  int device;
  const LwGpuGeneration *generation; /* of the device */
  int grid;
  char *name;
  char *status;
  LwDim3 grid_dim;
  LwGridOrigin grid_origin;
  LwDim3 block_dim;
  GArray *sms; /* of int, ascending */
} LwKernel;

typedef enum
{
  LW_WAIT_NONE,
  LW_WAIT_RECONVERGENCE,   /* for the rest of its warp */
  LW_WAIT_BARRIER_OR_PAST, /* in a loop, a thread that has just been let through looks the same */
  LW_WAIT_BARRIER,
} LwWaitKind;

/* What a thread waits for. The debugger does not tell: see LwLocator. */
typedef struct
{
  LwWaitKind kind;
  int barrier;         /* the number of a named one, else 0 */
  guint64 address;     /* of the barrier, else 0 */
  gboolean has_number; /* the barrier's is known */
  int n_threads; /* that it opens for; 0 for the whole block, and negative if it is not known */
} LwWait;

typedef struct
{
  gboolean exists; /* FALSE if it has exited or was never launched */
  gboolean active; /* on the path that the hardware is running */
  LwDim3 thread;
  guint64 pc;
  const char *exception; /* interned; NULL if there is none */
  LwWait wait;
} LwLane;

/* A warp is known by its kernel, its block and its index in that block. The hardware's warp number
 * is a slot on an SM, and is not that index. */
typedef struct
{
  int kernel;
  LwDim3 block;
  guint index;
  LwDim3 block_dim;
  LwLane lanes[LW_WARP_SIZE];
} LwWarp;

/* A warp as the hardware lists it. */
typedef struct
{
  int device;
  int sm;
  int slot;
  int kernel;
  LwDim3 block;
  LwDim3 first_active_thread;
  guint32 active_mask;
  guint32 divergent_mask;
  guint64 pc; /* of the active lanes */
} LwWarpSlot;

void lw_device_free (LwDevice *self);
void lw_kernel_free (LwKernel *self);
/* NULL if there is none. */
const LwKernel *lw_kernels_find (const GPtrArray *kernels, int id);
/* A thread's global index counts block by block, with x running fastest in both. In one dimension
 * it is blockIdx.x * blockDim.x + threadIdx.x. NULL if the kernel has no such thread. */
char *lw_kernel_spell_index (const LwKernel *self, LwDim3 block, LwDim3 thread);
/* The thread at that index, whose digits may be grouped: "3,000,017". */
gboolean
lw_kernel_parse_index (const LwKernel *self, const char *text, LwFocus *thread, GError **error);

/* As scripts print it; NULL if there is no wait. */
const char *lw_wait_get_name (const LwWait *self);
/* NULL if there is no wait. */
char *lw_wait_describe (const LwWait *self);

/* A block's index in its cluster. */
guint lw_block_rank_of (LwDim3 block, LwDim3 cluster_dim);
guint lw_warp_index_of (LwDim3 thread, LwDim3 block_dim);
guint lw_lane_index_of (LwDim3 thread, LwDim3 block_dim);
/* Also for a lane that has exited. */
LwFocus lw_warp_get_lane_focus (const LwWarp *self, guint lane);
/* FALSE for the lanes past the end of a block whose size is not a multiple of 32. */
gboolean lw_warp_lane_was_launched (const LwWarp *self, guint lane);
guint32 lw_warp_get_reconverging_lanes (const LwWarp *self);
gboolean lw_warp_contains (const LwWarp *self, const LwFocus *focus);
/* The lowest lane at the PC of @lane. */
guint lw_warp_find_first_at_pc (const LwWarp *self, guint lane);
LwFocus lw_warp_slot_get_focus (const LwWarpSlot *self);
/* That lane of the warp, or its first active one if that lane has no thread. */
LwFocus lw_warp_slot_get_lane_focus (const LwWarpSlot *self, LwDim3 block_dim, guint lane);
