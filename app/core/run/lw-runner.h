#pragma once

#include "core/run/lw-freeze.h"
#include "core/session/lw-session.h"

/* Run control: carries out one move at a time, and gives the session the stop that ends it.
 *
 * Signals:
 *   mode-changed */
#define LW_TYPE_RUNNER (lw_runner_get_type ())
G_DECLARE_FINAL_TYPE (LwRunner, lw_runner, LW, RUNNER, GObject)

LwRunner *lw_session_get_runner (LwSession *self);

LwFreezeMode lw_runner_get_mode (LwRunner *self);
void lw_runner_set_mode (LwRunner *self, LwFreezeMode mode);
gboolean lw_runner_is_frozen (LwRunner *self, int kernel, LwDim3 block, guint warp_index);
void lw_runner_set_cursor (LwRunner *self, const char *file, int line);
void lw_runner_move (LwRunner *self, LwMove how);
void lw_runner_break_all (LwRunner *self);

/* For the session. */
LwRunner *lw_runner_new (LwSession *session);
LwLocator *lw_runner_make_locator (LwRunner *self, GPtrArray *kernels);
void lw_runner_reset (LwRunner *self);
gboolean lw_runner_launch (LwRunner *self, LwJob *job, GError **error);
