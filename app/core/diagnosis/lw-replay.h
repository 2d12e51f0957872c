#pragma once

#include "core/sass/lw-sass-emulator.h"

/* Works out whether, and where, a thread made an access, from its registers some time later.
 *
 * A warp runs on after a fault, and a failed load overwrites its destination, which is often the
 * address itself. So the code up to the stop is run again in an emulator. A register that nothing
 * has written since has its value at the stop, and an increment can be undone; others are computed
 * from those, from the thread's coordinates and from constants; where a branch is not known both
 * paths are taken, and only what they agree on is kept; a loop leaves only what it does not write.
 */
typedef struct _LwReplay LwReplay;

/* From the least to the most that can be known. */
typedef enum
{
  LW_REPLAY_LOST_PATH, /* it is not known whether the thread made the access */
  LW_REPLAY_LOST_ADDRESS,
  LW_REPLAY_LOW_HALF, /* only the low 32 bits of the address are right */
  LW_REPLAY_WHOLE,
  LW_REPLAY_SKIPPED,
} LwReplayResult;

/* The thread is at @stop of @code, and the access is at or before that. @caller may be NULL, or the
 * function whose instruction @call has called this one. The replay starts up to @lead instructions
 * before the access, and before the call. */
LwReplay *lw_replay_new (
    const GArray *code, guint access, guint stop, guint lead, const GArray *caller, guint call);
/* Follows a thread from the start of the kernel @code, which it need not have come through. */
LwReplay *lw_replay_new_forecast (const GArray *code, guint access);
void lw_replay_free (LwReplay *self);
/* Makes it the replay of the other side of a copy. */
void lw_replay_set_access (LwReplay *self, const LwSassAccess *access);
/* A new array of the registers (guint32) worth reading at the stop. Without @all it has only those
 * of the access itself, which are often enough. */
GArray *lw_replay_list_slots (const LwReplay *self, gboolean all);
/* In a loop, this is the latest iteration. */
LwReplayResult
lw_replay_run (const LwReplay *self, const LwRegisterSnapshot *at_stop, guint64 *address);
/* Whether the thread ran the instruction, which can be any. @before gets what its registers held
 * then, if it did. */
LwTruth lw_replay_recall (const LwReplay *self,
                          const LwRegisterSnapshot *at_stop,
                          LwRegisterSnapshot *before);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwReplay, lw_replay_free)
