#pragma once

#include <glib.h>

#define LW_SHAPE_MAX_LENGTH 4096

/* The shape of an array as it was typed, cut into expressions. docs/array.md has the forms. */
typedef struct
{
  GPtrArray *extents; /* one or more, the outermost first */
  GPtrArray *strides; /* none, that of the rows, or one for each extent */
  gboolean is_in_bytes;
} LwShape;

/* Clear @self also after a failure. */
gboolean lw_shape_parse (LwShape *self, const char *text, GError **error);
void lw_shape_clear (LwShape *self);
/* The parts of "0, :, :", which may be in square brackets. */
GStrv lw_slice_split (const char *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwShape, lw_shape_clear)
