#include "agent/lw-buffer.h"

#include <stdlib.h>
#include <string.h>

char *
lw_buffer_reserve (LwBuffer *self, size_t size)
{
  size_t needed = self->size + size + 1;

  if (self->taken + needed > self->capacity)
    {
      LwBuffer larger = { malloc (needed + self->size), self->size, 0, needed + self->size };

      if (larger.data == NULL)
        abort ();
      if (self->size > 0)
        memcpy (larger.data, self->data, self->size);
      larger.data[larger.size] = '\0';
      lw_buffer_clear (self);
      *self = larger;
    }
  return self->data + self->size;
}

void
lw_buffer_commit (LwBuffer *self, size_t size)
{
  self->size += size;
  self->data[self->size] = '\0';
}

void
lw_buffer_append (LwBuffer *self, const void *data, size_t size)
{
  char *end = lw_buffer_reserve (self, size);

  if (size > 0)
    memcpy (end, data, size);
  lw_buffer_commit (self, size);
}

void
lw_buffer_append_string (LwBuffer *self, const char *string)
{
  lw_buffer_append (self, string, strlen (string) + 1);
}

const char *
lw_buffer_next_string (const LwBuffer *self, const char *string)
{
  size_t offset = string != NULL ? (size_t) (string - self->data) + strlen (string) + 1 : 0;

  return offset < self->size ? self->data + offset : NULL;
}

void
lw_buffer_take (LwBuffer *self, size_t size)
{
  if (size == 0)
    return;
  self->data += size;
  self->size -= size;
  self->taken += size;
}

void
lw_buffer_clear (LwBuffer *self)
{
  if (self->data != NULL)
    free (self->data - self->taken);
  *self = (LwBuffer){ 0 };
}
