#pragma once

#include <glib.h>

/* Reads little-endian data. Past the end it gives zeros, and has failed. */
typedef struct
{
  const guint8 *next;
  gsize left;
  gboolean has_failed;
} LwCursor;

void lw_cursor_skip (LwCursor *self, guint64 size);
/* @size is from 1 to 8. */
guint64 lw_cursor_read (LwCursor *self, gsize size);
guint64 lw_cursor_read_uleb128 (LwCursor *self);
/* Points into the data. */
const char *lw_cursor_read_string (LwCursor *self);
