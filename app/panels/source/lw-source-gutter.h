#pragma once

#include <gtksourceview/gtksource.h>

#include "core/session/lw-session.h"

#define LW_ERROR_COLOR ((GdkRGBA){ 0.90F, 0.28F, 0.30F, 1 })
#define LW_WARNING_COLOR ((GdkRGBA){ 0.77F, 0.50F, 0.04F, 1 })

/* What the arrow at the current line means. */
typedef enum
{
  LW_ARROW_NEXT,   /* the line runs next */
  LW_ARROW_CALLER, /* a call is under way there */
  LW_ARROW_PAST,   /* the program was there at a recorded stop */
} LwArrow;

/* The margin that shows breakpoints, build errors and the current line. A click toggles a
 * breakpoint. */
#define LW_TYPE_SOURCE_GUTTER (lw_source_gutter_get_type ())
G_DECLARE_FINAL_TYPE (LwSourceGutter, lw_source_gutter, LW, SOURCE_GUTTER, GtkSourceGutterRenderer)

LwSourceGutter *lw_source_gutter_new (LwSession *session, const char *path);
void lw_source_gutter_set_fault (LwSourceGutter *self, int line);
/* @lines is as from lw_build_errors_dup_lines(). */
void lw_source_gutter_set_errors (LwSourceGutter *self, GHashTable *lines);
void lw_source_gutter_set_current (LwSourceGutter *self, int line, LwArrow arrow);
