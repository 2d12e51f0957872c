#pragma once

#include "core/base/lw-focus.h"
#include "mi/lw-mi-value.h"

/* Where on the GPU the warps that the debugger has visited at this stop sit.
 *
 * Asked for a block and a thread, cuda-gdb searches every warp of the device. Asked for an SM, a
 * slot and a lane, it goes straight there, which on a full GPU is five times as fast. */
typedef struct _LwCoordinateCache LwCoordinateCache;

LwCoordinateCache *lw_coordinate_cache_new (void);
void lw_coordinate_cache_free (LwCoordinateCache *self);
/* For when the program has run: warps come and go, and preemption can move them. */
void lw_coordinate_cache_forget (LwCoordinateCache *self);
void lw_coordinate_cache_note_kernel (LwCoordinateCache *self, int kernel, LwDim3 block_dim);
/* @results are those of a stop in the GPU thread @focus. */
void lw_coordinate_cache_note_stop (LwCoordinateCache *self,
                                    const LwFocus *focus,
                                    const LwMiValue *results);
/* @results are those of a switch that has come to the GPU thread @reached. */
void lw_coordinate_cache_note_switch (LwCoordinateCache *self,
                                      const LwFocus *reached,
                                      const LwMiValue *results);
/* The command that goes to a GPU thread. Either way it names all coordinates, or the debugger would
 * choose the others. */
char *lw_coordinate_cache_spell_switch (LwCoordinateCache *self, const LwFocus *focus);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwCoordinateCache, lw_coordinate_cache_free)
