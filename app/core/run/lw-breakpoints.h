#pragma once

#include <json-glib/json-glib.h>

#include "core/run/lw-breakpoint.h"
#include "core/session/lw-log.h"
#include "core/session/lw-source-map.h"

/* The user's breakpoints. They outlive the debugger, which is brought up to date before each run.
 *
 * Signals:
 *   changed    anything about any of them
 *   edited     the user changed one, so the debugger is behind */
#define LW_TYPE_BREAKPOINTS (lw_breakpoints_get_type ())
G_DECLARE_FINAL_TYPE (LwBreakpoints, lw_breakpoints, LW, BREAKPOINTS, GObject)

LwBreakpoints *lw_breakpoints_new (LwSourceMap *source_map, LwLog *log);
GListModel *lw_breakpoints_get_list (LwBreakpoints *self);
guint lw_breakpoints_get_count (LwBreakpoints *self);
LwBreakpoint *lw_breakpoints_get (LwBreakpoints *self, guint index);
LwBreakpoint *lw_breakpoints_find_number (LwBreakpoints *self, int number);
void lw_breakpoints_add (LwBreakpoints *self, LwBreakpoint *breakpoint);
LwBreakpoint *lw_breakpoints_find_shown (LwBreakpoints *self, const char *path, int line);
LwBreakpoint *lw_breakpoints_ensure (LwBreakpoints *self, const char *path, int line);
LwBreakpoint *lw_breakpoints_add_from_text (LwBreakpoints *self, const char *text, GError **error);
void lw_breakpoints_toggle (LwBreakpoints *self, const char *path, int line);
void lw_breakpoints_edited (LwBreakpoints *self, LwBreakpoint *breakpoint);
void lw_breakpoints_remove (LwBreakpoints *self, LwBreakpoint *breakpoint);
void lw_breakpoints_remove_all (LwBreakpoints *self);

gboolean lw_location_parse (const char *text, char **file, int *line);

/* lw-breakpoints-json.c */
JsonArray *lw_breakpoints_save (LwBreakpoints *self);
gboolean lw_breakpoints_load (LwBreakpoints *self, JsonArray *saved);

/* lw-breakpoints-sync.c, for the session */
gboolean lw_breakpoints_are_dirty (LwBreakpoints *self);
gboolean lw_breakpoints_may_go_on (LwBreakpoints *self);
gboolean lw_breakpoints_count_warps (LwBreakpoints *self);
gboolean lw_breakpoints_is_at (LwBreakpoints *self, guint64 address);
void lw_breakpoints_set_error (LwBreakpoints *self, LwBreakpoint *breakpoint, const char *message);
void lw_breakpoints_sync (LwBreakpoints *self, LwJob *job, gboolean lift_conditions);
LwBreakpointState *lw_breakpoints_insert_at (LwBreakpoints *self,
                                             LwJob *job,
                                             const LwBreakpointRequest *request,
                                             GError **error);
void lw_breakpoints_update (LwBreakpoints *self, LwBreakpointState *state, LwBackend *backend);
void lw_breakpoints_detach (LwBreakpoints *self);
