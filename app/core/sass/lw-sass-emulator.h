#pragma once

#include "core/sass/lw-flow.h"
#include "core/sass/lw-sass.h"

/* Runs one thread's instructions on registers of which only some are known. Memory is never
 * consulted: it may have changed. */

typedef struct
{
  guint32 values[LW_N_SLOTS];
  guint8 known[LW_N_SLOTS];
  guint8 known_bytes[LW_SLOT_P]; /* a bit for each, of a register that is not known as a whole */

  /* Optional: gives the word of an LW_SASS_CONSTANT(). It may wait. */
  gboolean (*read_constant) (guint32 key, guint32 *value, gpointer data);
  gpointer data;
} LwRegisterSnapshot;

/* In place of TRUE in LwRegisterSnapshot.known, for what has come from lw_sass_estimate(). */
#define LW_KNOWN_BY_ESTIMATE 2

typedef enum
{
  LW_TRUTH_NO,
  LW_TRUTH_YES,
  LW_TRUTH_UNKNOWN,
} LwTruth;

typedef struct
{
  guint8 has[LW_SLOT_THREAD];
} LwSlotSet;

/* An instruction that needs uniform registers is put in a loop, which gives each lane a turn. A
 * thread is taken through that once, as in its own turn. */
typedef struct
{
  LwSassOp op;
  gboolean is_in_turn;
  gboolean ends_turns; /* it is the branch of such a loop */
} LwEmulatorStep;

typedef struct
{
  LwRegisterSnapshot *registers;
  const LwRegisterSnapshot *thread; /* for its coordinates and the constants */

  /* Optional: knows some registers better than @registers does. */
  gboolean (*recall) (int slot, guint32 *value, gpointer data);
  gpointer data;
  /* Only values that the thread goes on to use are wanted. The compiler lets no other lane change
   * those, though the lanes share their uniform registers. */
  gboolean ignores_other_lanes;
} LwEmulator;

void lw_emulator_step_init (LwEmulatorStep *self, const GArray *code, guint index);

gboolean lw_emulator_read (const LwEmulator *self, int slot, guint32 *value);
LwTruth lw_emulator_test (const LwEmulator *self, const LwSassOperand *predicate);
/* Whether the thread takes the branch or exit in @step. @always_leaves is lw_flow_leaves(). */
LwTruth lw_emulator_test_branch (const LwEmulator *self,
                                 const LwEmulatorStep *step,
                                 gboolean always_leaves);
/* Minds the guard. What cannot be worked out becomes unknown. */
void lw_emulator_execute (const LwEmulator *self, const LwEmulatorStep *step);
/* The registers as the thread would read them. */
void lw_emulator_save (const LwEmulator *self, LwRegisterSnapshot *snapshot);

void lw_slot_set_add_results (LwSlotSet *self, const LwSassOp *op);
/* Adds what other lanes may write after this one's turn, in the loop that has @index in it. */
void lw_slot_set_add_turns (LwSlotSet *self, const GArray *code, guint index);
void lw_register_snapshot_forget (LwRegisterSnapshot *self, const LwSlotSet *slots);
/* FALSE unless all of the address is known. */
gboolean lw_register_snapshot_get_address (const LwRegisterSnapshot *self,
                                           const LwSassAccess *access,
                                           guint64 *address);
