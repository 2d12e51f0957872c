#pragma once

#include "core/inferior/lw-addin.h"
#include "core/run/lw-destination.h"
#include "core/run/lw-freeze.h"

/* Run control: carries out one move at a time, and gives the inferior the stop that ends it. It
 * needs an LwBinder on the same inferior. Nothing here waits, and a refusal comes as a "problem".
 */
#define LW_TYPE_RUNNER (lw_runner_get_type ())
G_DECLARE_FINAL_TYPE (LwRunner, lw_runner, LW, RUNNER, LwAddin)

LwRunner *lw_inferior_get_runner (LwInferior *self);

LwFreezeMode lw_runner_get_mode (LwRunner *self);
void lw_runner_set_mode (LwRunner *self, LwFreezeMode mode);
/* Whether a step would leave the warp where it is. */
gboolean lw_runner_is_frozen (LwRunner *self, int kernel, LwDim3 block, guint warp_index);
/* Fails unless the user may freeze or thaw that warp. */
gboolean
lw_runner_check_choice (LwRunner *self, int kernel, LwDim3 block, guint warp_index, GError **error);
/* It holds until the mode changes or the run ends. The choice must be allowed. */
void lw_runner_choose (LwRunner *self, const LwWarpChoice *choice);
/* The next start or Continue ends at this line, if nothing stops it before. */
void lw_runner_set_cursor (LwRunner *self, const char *file, int line);
/* Takes @destination. The run that is starting ends there, whatever breakpoints lie on the way. */
void lw_runner_set_destination (LwRunner *self, LwDestination *destination);
/* For a step that starts the program: the next run stops in main(), unless the cursor is set again.
 * FALSE if the step is left over from a run that has just ended. */
gboolean lw_runner_set_cursor_at_entry (LwRunner *self);
/* Takes over the mode, and where the next start of @other would end. */
void lw_runner_copy_plans (LwRunner *self, LwRunner *other);
/* Whether a step is under way that one more would finish with all warps running. */
gboolean lw_runner_offers_release (LwRunner *self);
gboolean lw_runner_is_stepping (LwRunner *self);
/* The program must be stopped, unless a release is on offer, or this is a Continue that is to
 * follow the step that is under way. It returns to the present first. */
void lw_runner_move (LwRunner *self, LwMove how);
/* Whether the focus is in a live kernel that can go on. */
gboolean lw_runner_can_run_to_thread (LwRunner *self);
/* Runs until a thread whose block has yet to start stands where the focus does. One that is
 * resident only gets the focus. */
void lw_runner_run_to_thread (LwRunner *self, const LwFocus *thread);
/* These two are for a host thread. @choice is as for lw_calls_find(). */
void lw_runner_step_into_specific (LwRunner *self, const char *choice);
void lw_runner_set_next_statement (LwRunner *self, const char *file, int line);
void lw_runner_break_all (LwRunner *self);
