#include "core/cubin/lw-cursor.h"

#include <string.h>

void
lw_cursor_skip (LwCursor *self, guint64 size)
{
  if (size > self->left)
    *self = (LwCursor){ .has_failed = TRUE };
  else if (size > 0)
    *self = (LwCursor){ self->next + size, self->left - size };
}

guint64
lw_cursor_read (LwCursor *self, gsize size)
{
  guint64 number = 0;

  if (size <= self->left)
    memcpy (&number, self->next, size);
  lw_cursor_skip (self, size);
  return GUINT64_FROM_LE (number);
}

guint64
lw_cursor_read_uleb128 (LwCursor *self)
{
  guint64 number = 0;
  guint64 byte = 0x80;

  for (guint shift = 0; byte & 0x80; shift += 7)
    {
      byte = lw_cursor_read (self, 1);
      number |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
  return number;
}

const char *
lw_cursor_read_string (LwCursor *self)
{
  const char *text = (const char *) self->next;

  lw_cursor_skip (self, (self->left > 0 ? strnlen (text, self->left) : 0) + 1);
  return self->has_failed ? "" : text;
}
