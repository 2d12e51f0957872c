#pragma once

#include <glib.h>

/* How much source before the current line is worth reading. Longer text gives nothing. */
#define LW_ASSIGNMENTS_MAX_LINES 200
#define LW_ASSIGNMENTS_MAX_BYTES 65536

/* A place in C or C++ source where a variable gets a value. */
typedef struct
{
  char *name;
  guint line;            /* from 0 */
  gboolean is_own_block; /* it declares the variable, in the block that the text ends in */
} LwAssignment;

/* A new array of LwAssignment, in the order of @text, which may start anywhere in a file. */
GArray *lw_assignments_find (const char *text);
