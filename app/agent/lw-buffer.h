#pragma once

#include <stddef.h>

/* Bytes that grow at the end and are taken from the start. A zero follows them. Zeroed, it is
 * empty, and its data is NULL. Lack of memory aborts. */
typedef struct
{
  char *data;
  size_t size;
  size_t taken; /* what is allocated before the data */
  size_t capacity;
} LwBuffer;

/* Makes room for @size more bytes, and returns where they go. */
char *lw_buffer_reserve (LwBuffer *self, size_t size);
/* For bytes that have been put there. */
void lw_buffer_commit (LwBuffer *self, size_t size);
void lw_buffer_append (LwBuffer *self, const void *data, size_t size);
/* With its zero. */
void lw_buffer_append_string (LwBuffer *self, const char *string);
/* The string after @string, or the first if that is NULL. NULL after the last. */
const char *lw_buffer_next_string (const LwBuffer *self, const char *string);
void lw_buffer_take (LwBuffer *self, size_t size);
void lw_buffer_clear (LwBuffer *self);
