#pragma once

#include "core/base/lw-focus.h"
#include "mi/lw-mi-value.h"

/* Where on the GPU the warps that the debugger has visited at this stop sit.
 *
 * Asked for a block and a thread, cuda-gdb searches every warp of the device. Asked for an SM, a
 * slot and a lane, it goes straight there, which on a full GPU is five times as fast. */
typedef struct _LwSeats LwSeats;

LwSeats *lw_seats_new (void);
void lw_seats_free (LwSeats *self);
void lw_seats_forget (LwSeats *self);
void lw_seats_note_kernel (LwSeats *self, int kernel, LwDim3 block_dim);
void lw_seats_note_stop (LwSeats *self, const LwFocus *focus, const LwMiValue *results);
void lw_seats_note_switch (LwSeats *self, const LwFocus *reached, const LwMiValue *results);
char *lw_seats_spell_switch (LwSeats *self, const LwFocus *focus);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSeats, lw_seats_free)
