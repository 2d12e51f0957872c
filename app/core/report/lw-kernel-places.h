#pragma once

#include "core/hangs/lw-hang.h"

/* Where a kernel's threads are, in terms that hold from one process to the next. */

typedef enum
{
  LW_LACKS_BYTES = 1 << 0,
  LW_LACKS_ARRIVALS = 1 << 1,
} LwLacks;

typedef struct
{
  char *file; /* NULL without line information */
  int line;
  char *label; /* "lab.cu:29", or else "scale+0x1a0" */
  gboolean waits;
  LwLacks lacks; /* of the mbarriers that threads wait on here */

  /* These are of the one dump that was read. */
  guint n_threads;   /* 0 for a fault */
  GPtrArray *frames; /* of one of those threads; may be NULL */
} LwKernelPlace;

typedef struct
{
  char *name;  /* NULL if the warp that faulted has exited, and it cannot be told */
  LwDim3 grid; /* zeros if it is not known; likewise the next */
  LwDim3 block;
  GArray *places;             /* of LwKernelPlace, by file and line */
  const LwKernelPlace *place; /* that of the focus, else the first; NULL if it has none */
} LwKernelPlaces;

/* Both may wait. @hang is NULL if the threads could not be read. Threads that run in a loop count
 * as being at its end, unless a breakpoint has stopped them. */
LwKernelPlaces *
lw_kernel_places_new (const LwScope *scope, const LwKernel *kernel, const LwHang *hang);
/* @kernel may be NULL. */
LwKernelPlaces *
lw_kernel_places_new_for_fault (const LwScope *scope, const LwKernel *kernel, const LwFault *fault);
void lw_kernel_places_free (LwKernelPlaces *self);

/* A text that is the same for kernels of one name at the same places, and @with_sizes. */
char *lw_kernel_places_dup_key (const LwKernelPlaces *self, gboolean with_sizes);
/* The LwFrames of a thread at its first place; a new reference. */
GPtrArray *lw_kernel_places_list_frames (const LwKernelPlaces *self);
gboolean lw_kernel_places_all_wait (const LwKernelPlaces *self);
/* "scale<<<(4,1,1), (256,1,1)>>>" */
char *lw_kernel_places_dup_launch (const LwKernelPlaces *self);
/* "bytes"; NULL if nothing is known to be missing. */
const char *lw_lacks_describe (LwLacks self);

#define lw_kernel_place_at(self, index) (&g_array_index ((self)->places, LwKernelPlace, index))
