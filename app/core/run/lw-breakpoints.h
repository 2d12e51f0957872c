#pragma once

#include "core/run/lw-breakpoint.h"
#include "core/source/lw-source-map.h"

/* The user's breakpoints. An LwBinder brings each debugger up to date with them.
 *
 * Signals:
 *   changed                     anything about any of them
 *   outdated (LwBreakpoint *)   this one is being changed or removed
 *   edited                      the user has changed some, so the debuggers are behind */
#define LW_TYPE_BREAKPOINTS (lw_breakpoints_get_type ())
G_DECLARE_FINAL_TYPE (LwBreakpoints, lw_breakpoints, LW, BREAKPOINTS, GObject)

LwBreakpoints *lw_breakpoints_new (LwSourceMap *source_map);
GListModel *lw_breakpoints_get_list (LwBreakpoints *self);
guint lw_breakpoints_get_count (LwBreakpoints *self);
LwBreakpoint *lw_breakpoints_get (LwBreakpoints *self, guint index);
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
