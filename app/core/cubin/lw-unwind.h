#pragma once

#include "core/sass/lw-liveness.h"

/* Where a frame's registers are now that it has called others. All is told from the thread's real
 * registers, so it holds for every thread that has made the same calls. */
typedef struct
{
  int depth;       /* how far the frame's stack pointer is above the real one; -1 if unknown */
  int cells[256];  /* for each R register; LW_SLOT_NONE if it is lost */
  gboolean is_top; /* all other registers are the frame's own too */
} LwUnwind;

/* A thread that is inside the driver's hidden code has none of its own registers. */
void lw_unwind_init (LwUnwind *self, gboolean has_registers);
/* Moves on to the caller of the frame that is at @pc. FALSE if the section does not tell. */
gboolean lw_unwind_step (LwUnwind *self, const guint8 *debug_frame, gsize size, guint64 pc);
/* The real register or stack word that holds the frame's @cell; else LW_SLOT_NONE. */
int lw_unwind_find (const LwUnwind *self, int cell);
