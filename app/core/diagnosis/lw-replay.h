#pragma once

#include "core/sass/lw-flow.h"
#include "core/sass/lw-sass.h"

/* Works out whether, and where, a thread made an access, from its registers some time later.
 *
 * A warp runs on after a fault, and a failed load overwrites its destination, which is often the
 * address itself. So the code up to the stop is run again on paper. A register that nothing has
 * written since has its value at the stop; others are computed from those, from the thread's
 * coordinates and from constants; where a branch is not known both ways are taken, and only what
 * they agree on is kept. Memory is never consulted, since it may have changed. */
typedef struct _LwReplay LwReplay;

typedef struct
{
  guint32 values[LW_N_SLOTS];
  guint8 known[LW_N_SLOTS];
} LwRegisters;

typedef enum
{
  LW_REPLAY_LOST_PATH, /* it is not known whether the thread made the access */
  LW_REPLAY_SKIPPED,
  LW_REPLAY_LOST_ADDRESS,
  LW_REPLAY_LOW_HALF, /* only the low 32 bits of the address are right */
  LW_REPLAY_WHOLE,
} LwReplayResult;

LwReplay *
lw_replay_new (const GArray *code, guint access, guint stop, const GArray *caller, guint call);
void lw_replay_free (LwReplay *self);
GArray *lw_replay_list_slots (const LwReplay *self, gboolean all);
GArray *lw_replay_list_constants (const LwReplay *self);
LwReplayResult lw_replay_run (const LwReplay *self,
                              const LwRegisters *at_stop,
                              GHashTable *constants,
                              guint64 *address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwReplay, lw_replay_free)
