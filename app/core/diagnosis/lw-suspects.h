#pragma once

#include "core/diagnosis/lw-sass.h"
#include "core/session/lw-scope.h"

/* What an access can be blamed for. */
typedef enum
{
  LW_CHARGE_MISALIGNED,
  LW_CHARGE_UNMAPPED,
  LW_CHARGE_OUT_OF_RANGE, /* of shared or local memory */
} LwCharge;

typedef enum
{
  LW_VERDICT_ABSENT, /* it did not make the access */
  LW_VERDICT_GOOD,
  LW_VERDICT_BAD,
} LwVerdict;

/* A warp that may have a part in a fault. */
typedef struct
{
  LwWarpSlot slot;
  guint64 order;        /* of its threads in the grid */
  guint index;          /* in its block */
  gboolean is_at_fault; /* it stands where the reported warp does */

  gboolean has_addresses; /* whole ones; else only their low halves are right */
  LwVerdict verdicts[LW_WARP_SIZE];
  guint64 addresses[LW_WARP_SIZE];
  GError *error; /* why its lanes cannot be judged */
} LwSuspect;

/* A pointer among the kernel's arguments. */
typedef struct
{
  char *name;
  guint64 address;
  gboolean is_readable;
} LwPointerArgument;

/* The faulting instruction, and what its lanes' addresses are held against. */
typedef struct
{
  const LwScope *scope;
  const GArray *code;
  guint index; /* of the instruction */
  LwSassAccess access;
  LwCharge charge;
  GArray *pointers;           /* of LwPointerArgument */
  gboolean has_global_memory; /* a dump need not */
} LwTrial;

/* Addresses below this are a null pointer and an offset. */
#define LW_NULL_PAGE_SIZE 0x10000

void lw_trial_read_arguments (LwTrial *self);
void lw_trial_clear (LwTrial *self);
const LwPointerArgument *lw_trial_find_pointer (const LwTrial *self, guint64 address);
void lw_trial_read_addresses (const LwTrial *self, LwSuspect *suspect);
void lw_trial_judge (const LwTrial *self, LwSuspect *suspect);

LwFocus lw_suspect_get_thread (const LwSuspect *self, const LwKernel *kernel, guint lane);
guint32 lw_suspect_get_lanes (const LwSuspect *self, LwVerdict verdict);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTrial, lw_trial_clear)
