#pragma once

#include "core/system/lw-gpu-types.h"

/* The state machine that takes a run through a grid, towards the blocks that can hit a breakpoint.
 *
 * Each stop of a full GPU costs most of a second, and the GPU stops whenever any warp is on a
 * breakpoint. No block can slip by, so at each stop it is enough to look at the resident blocks
 * that a condition may hold in. While there are none, a breakpoint in a loop would still stop at
 * every turn. It is then replaced by a gate at the start of the kernel, where each block stops
 * once. */
typedef struct _LwSweep LwSweep;

/* The primitives. Breakpoints and gates are opaque. */
typedef struct
{
  /* The flat indices (guint64) of the resident blocks, ascending. */
  GArray *(*list_blocks) (gpointer data, const LwKernel *kernel);
  /* Appends the LwWarpSlots of one block, or with NULL of all the kernel's. */
  void (*list_warps) (gpointer data, const LwKernel *kernel, const LwDim3 *block, GArray *warps);
  gboolean (*may_hit) (gpointer data, gpointer breakpoint, const LwKernel *kernel, LwDim3 block);
  /* Replaces the location at @address. NULL if the breakpoint has none there, or that fails. */
  gpointer (*add_gate) (gpointer data, gpointer breakpoint, guint64 address);
  void (*remove_gate) (gpointer data, gpointer gate);
} LwSweepDriver;

typedef struct
{
  const GPtrArray *kernels;
  const GPtrArray *breakpoints; /* those that may be in GPU code */
  int kernel;                   /* and the address, of the warp that the debugger has stopped for */
  guint64 address;
} LwSweepStop;

LwSweep *lw_sweep_new (void);
void lw_sweep_free (LwSweep *self);
/* A new array of LwWarpSlot, with every warp that may be a hit. It waits wherever @driver does. */
GArray *
lw_sweep_visit (LwSweep *self, const LwSweepStop *stop, const LwSweepDriver *driver, gpointer data);
/* How many blocks of the latest stop's kernel had been started, if that goes by their order. */
guint64 lw_sweep_get_n_started (LwSweep *self);
/* Removes the gates. This is due before the GPU moves unwatched, or the breakpoints change. */
void lw_sweep_end (LwSweep *self, const LwSweepDriver *driver, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSweep, lw_sweep_free)
