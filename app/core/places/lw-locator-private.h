#pragma once

#include "core/cubin/lw-inline-calls.h"
#include "core/places/lw-locator.h"

struct _LwLocator
{
  LwGpuCode *code;
  GPtrArray *kernels;
  GArray *moved; /* a thread of each warp that has been stepped since the whole GPU last ran */
  guint64 breakpoint_pc; /* of the breakpoint that stopped the GPU then, or 0 */
  LwFocus trapped;       /* the thread that hit it, if this is that stop */
  guint64 assert_pc;     /* where the debugger has the threads that failed an assert, or 0 */
  guint64 assert_call;

  /* By address. */
  GHashTable *surroundings;
  GHashTable *lines;
  GHashTable *own_lines;

  GHashTable *sites;
  GHashTable *arrivals;
};

/* What its module's image tells of an instruction. */
typedef struct
{
  LwCodeSection *section; /* NULL if there is none */
  LwOpcode opcode;
  guint64 barrier; /* that only arithmetic separates from it, or 0 */
  gboolean is_in_kernel;
} LwSurroundings;

/* May wait. */
LwSurroundings lw_locator_look_at (LwLocator *self, LwJob *job, guint64 pc);
gboolean lw_locator_has_moved (LwLocator *self, const LwFocus *thread);
guint lw_locator_get_warp_index (LwLocator *self, const LwFocus *thread);
