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
/* Borrowed, as are all breakpoints that these functions return. */
LwBreakpoint *lw_breakpoints_get (LwBreakpoints *self, guint index);
/* Adds its own reference. */
void lw_breakpoints_add (LwBreakpoints *self, LwBreakpoint *breakpoint);
/* The one whose mark is on a line: the line's own, or else that of a function which begins there.
 * NULL if there is none. */
LwBreakpoint *lw_breakpoints_find_shown (LwBreakpoints *self, const char *path, int line);
/* Adds one if the line has none. */
LwBreakpoint *lw_breakpoints_ensure (LwBreakpoints *self, const char *path, int line);
/* FILE:LINE or a function, then optionally "if CONDITION". */
LwBreakpoint *lw_breakpoints_add_from_text (LwBreakpoints *self, const char *text, GError **error);
void lw_breakpoints_toggle (LwBreakpoints *self, const char *path, int line);
void lw_breakpoints_edited (LwBreakpoints *self, LwBreakpoint *breakpoint);
void lw_breakpoints_remove (LwBreakpoints *self, LwBreakpoint *breakpoint);
void lw_breakpoints_remove_all (LwBreakpoints *self);

/* Reads FILE:LINE. The path may hold colons itself. */
gboolean lw_location_parse (const char *text, char **file, int *line);

/* lw-breakpoints-json.c */

/* Returns a new array. */
JsonArray *lw_breakpoints_save (LwBreakpoints *self);
/* Replaces them all. @saved may be NULL. Returns FALSE if an element made no sense; the others are
 * loaded all the same. */
gboolean lw_breakpoints_load (LwBreakpoints *self, JsonArray *saved);
