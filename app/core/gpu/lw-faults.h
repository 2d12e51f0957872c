#pragma once

#include <glib-object.h>

#include "core/base/lw-focus.h"

/* Who is to blame for the GPU exception at this stop, as far as is known. The hardware's own marks
 * are in LwLane; these are the findings that every dock shows on top of them.
 *
 * Signals:
 *   changed */
#define LW_TYPE_FAULTS (lw_faults_get_type ())
G_DECLARE_FINAL_TYPE (LwFaults, lw_faults, LW, FAULTS, GObject)

typedef struct
{
  int kernel;
  LwDim3 block;
  guint warp_index;
  const char *exception; /* interned */
  guint32 culprits;      /* a bit for each lane; 0 if they are not known */
} LwWarpFault;

void lw_faults_set (LwFaults *self, const LwWarpFault *faults, guint n_faults);
const LwWarpFault *lw_faults_find (LwFaults *self, int kernel, LwDim3 block, guint warp_index);
