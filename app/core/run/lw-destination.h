#pragma once

#include "core/gdb/lw-gdb-run.h"
#include "core/places/lw-gpu-code.h"
#include "core/system/lw-gpu-types.h"

/* Where a run is to stop: in one thread of one launch, at an instruction. Whoever makes one puts it
 * first in a struct of their own. The functions may wait, and say what they have found in the
 * remark of @stop. */
typedef struct _LwDestination LwDestination;

struct _LwDestination
{
  guint launch;
  guint node;         /* from 1, among those of its graph that have this kernel; else 0 */
  const char *kernel; /* as the linker has it */
  LwDim3 block;
  LwDim3 thread;

  /* At the first stop in the launch. Gives the address of the instruction, or 0 to stay here. */
  guint64 (*find_address) (
      LwDestination *self, LwJob *job, const LwKernel *kernel, LwGpuModule *module, LwStop *stop);
  /* Each time that the thread, which @stop has as its focus, comes there. FALSE goes on. */
  gboolean (*is_reached) (LwDestination *self, LwJob *job, LwGpuCode *code, LwStop *stop);
  /* The run has stopped or ended. Returns text for a banner, or NULL if all went as expected. */
  char *(*explain) (LwDestination *self, const LwStop *stop);
  void (*free) (LwDestination *self);
};

static inline void
lw_destination_free (LwDestination *self)
{
  self->free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwDestination, lw_destination_free)
