#pragma once

#include "core/inferior/lw-history.h"
#include "core/run/lw-breakpoints.h"
#include "core/session/lw-world.h"

/* The inferiors that are debugged together, and what the user has asked of them all. There is
 * always at least one. The window shows the current one. Getters return borrowed data, and nothing
 * here waits unless it says so.
 *
 * Properties:
 *   inferior    the current one
 *
 * Signals:
 *   Those of LwInferior. A "problem" of any inferior is passed on, and the others of the current
 * one. When another becomes current, all but "stopped", "problem" and "reveal" are emitted. */
#define LW_TYPE_SESSION (lw_session_get_type ())
G_DECLARE_FINAL_TYPE (LwSession, lw_session, LW, SESSION, GObject)

LwSession *lw_session_new (GSettings *settings);
GSettings *lw_session_get_settings (LwSession *self);
LwLog *lw_session_get_log (LwSession *self);
LwSourceMap *lw_session_get_source_map (LwSession *self);
LwBreakpoints *lw_session_get_breakpoints (LwSession *self);
LwWorld *lw_session_get_world (LwSession *self);

/* The device that programs read and write. */
void lw_session_set_terminal (LwSession *self, const char *path);
/* A debugger for every target; NULL for each target's own. */
void lw_session_set_debugger (LwSession *self, const char *path);
gboolean lw_session_has_chosen_debugger (LwSession *self);
/* The user's choice for a target that names none; empty to search for one. */
char *lw_session_dup_default_debugger (LwSession *self);

GListModel *lw_session_get_inferiors (LwSession *self);
LwInferior *lw_session_get_inferior (LwSession *self);
void lw_session_set_inferior (LwSession *self, LwInferior *inferior);
/* It is idle, and has no target. The session owns it. */
LwInferior *lw_session_add_inferior (LwSession *self);
/* Ends its run. It must not be the only one. */
void lw_session_remove_inferior (LwSession *self, LwInferior *inferior);
/* Makes an LwModel show whichever inferior is current. */
void lw_session_bind_model (LwSession *self, gpointer model);

/* Of the current inferior. */
LwState lw_session_get_state (LwSession *self);
LwView *lw_session_get_view (LwSession *self);
LwView *lw_session_get_shown_view (LwSession *self);
const LwTarget *lw_session_get_target (LwSession *self);
/* Whether that is busy, or a debugger or a launcher has yet to let go of its program. Ranks that
 * run do not count: see lw_world_is_settled(). */
gboolean lw_session_is_busy (LwSession *self);

void lw_session_report_problem (LwSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void lw_session_reveal (LwSession *self, const char *file, int line);

/* Ends every run, and leaves one inferior without a target. The owner calls this before it lets go.
 */
void lw_session_close (LwSession *self);
/* Runs the main loop until the debuggers and the launcher of ended runs are gone. */
void lw_session_wait_for_debuggers (LwSession *self);
