#pragma once

#include "core/gdb/lw-job.h"
#include "core/system/lw-gpu-types.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* What the debugger's list of kernels leaves out or gets wrong. The sizes and the apertures do not
 * change while a kernel runs, and are remembered. */

typedef struct
{
  guint64 shared;
  guint64 local;
} LwApertures;

/* What @thread itself tells of its kernel, for when the debugger fails to list that. NULL if it
 * tells nothing. */
LwKernel *lw_gdb_infer_kernel (LwJob *job, const LwFocus *thread);
/* Corrects the grid of a cooperative launch, which the debugger reports as a single block. */
void lw_gdb_correct_grid (LwJob *job, LwKernel *kernel);
/* FALSE if the debugger cannot read them, or their place in this generation is not known. */
gboolean lw_gdb_get_apertures (LwJob *job,
                               const LwKernel *kernel,
                               const LwFocus *thread,
                               LwApertures *apertures);
/* An expression with the type of "gridDim", and the corrected value. */
char *lw_gdb_spell_grid_dim (const LwKernel *kernel);
/* In blocks, and one block for a launch without clusters. FALSE if the debugger cannot tell. */
gboolean
lw_gdb_get_cluster_dim (LwJob *job, const LwKernel *kernel, const LwFocus *thread, LwDim3 *size);
/* The word that machine code calls c[@bank][@offset]. A kernel's parameters are in bank 0, and an
 * older debugger can read only those. */
gboolean
lw_gdb_read_constant (LwJob *job, const LwFocus *focus, guint bank, guint offset, guint32 *value);
