#pragma once

#include "core/diagnosis/lw-replay.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/session/lw-scope.h"

/* The trial of one access: which lanes made it, at which addresses, and which of those are bad. */

/* Addresses below this are a null pointer and an offset. */
#define LW_NULL_PAGE_SIZE 0x10000

/* All registers are read, where those of the access itself do not do, in no more warps than this.
 */
#define LW_MAX_REPLAYED_WARPS 64

/* Where a thread stands, as seen from the access. In a loop it is both before and after, and on
 * another path neither. */
typedef enum
{
  LW_STATION_BEFORE = 1 << 0,
  LW_STATION_AFTER = 1 << 1,
  LW_STATION_OUTSIDE = 1 << 2, /* in another function */
} LwStation;

typedef enum
{
  LW_CHARGE_NONE, /* the exception is not about an address */
  LW_CHARGE_MISALIGNED,
  LW_CHARGE_UNMAPPED,
  LW_CHARGE_OUT_OF_RANGE, /* of shared or local memory */
} LwCharge;

typedef enum
{
  LW_VERDICT_ABSENT, /* it did not make the access */
  LW_VERDICT_GOOD,
  LW_VERDICT_BAD,
  LW_VERDICT_ON_HOST,   /* in ordinary host memory, which only some systems let the GPU reach */
  LW_VERDICT_NOT_SAVED, /* not in the dump, which may have left it out */
} LwVerdict;

/* A warp that may have a part in a fault. */
typedef struct
{
  LwWarpSlot slot;
  guint64 order; /* of its threads in the grid */
  guint index;   /* in its block */

  guint32 whole_addresses; /* a bit for each lane; the others have only the low half */
  LwVerdict verdicts[LW_WARP_SIZE];
  guint64 addresses[LW_WARP_SIZE];
  guint32 lost_lanes;    /* diverged or exited, and may have made the access */
  guint32 pending_lanes; /* may yet come to it */
  GError *error;         /* why its active lanes cannot be judged */
} LwSuspect;

/* A pointer among the kernel's arguments. */
typedef struct
{
  char *name; /* NULL without debug information */
  guint64 address;
  gboolean is_readable;
} LwPointerArgument;

typedef struct
{
  const LwScope *scope; /* a thread of the reported warp */
  const LwKernel *kernel;
  GArray *code;
  guint index;     /* of the instruction */
  guint64 stop_pc; /* of the reported warp */
  LwSassAccess access;
  LwCharge charge;

  GArray *pointers;     /* of LwPointerArgument */
  gboolean has_windows; /* only where the access is generic */
  LwWindows windows;
  gboolean is_on_host; /* the bad addresses are in host memory */

  /*< private >*/
  GHashTable *replays; /* by the stop and the lead */
  LwReplay *forecast;  /* NULL outside a kernel's own code */
  GHashTable *constants;
  GHashTable *stations;
  LwDim3 cluster_dim; /* zeros if it is not known */
  guint n_replayed;
} LwTrial;

/* lw-suspects.c */
void lw_trial_open (LwTrial *self);
void lw_trial_clear (LwTrial *self);
LwStation lw_trial_locate (LwTrial *self, guint64 pc);
void lw_trial_read_addresses (LwTrial *self, LwSuspect *suspect);
LwFocus lw_suspect_get_thread (const LwSuspect *self, const LwKernel *kernel, guint lane);
guint32 lw_suspect_get_lanes (const LwSuspect *self, LwVerdict verdict);

/* lw-verdicts.c */
void lw_trial_read_layout (LwTrial *self);
void lw_trial_judge (const LwTrial *self, LwSuspect *suspect);
LwAddress lw_trial_resolve (const LwTrial *self, guint64 address);
const LwPointerArgument *lw_trial_find_pointer (const LwTrial *self, guint64 address);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTrial, lw_trial_clear)
