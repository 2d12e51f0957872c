#pragma once

#include <glib.h>

/* Even with -G, nvcc drops an assignment whose value nothing reads, and its debug information goes
 * on naming the value before. Only the source tells of it. */
typedef struct
{
  const char *name;
  int declaration; /* a line, as are the others */
  gboolean is_parameter;
  const GArray *compiled; /* of int: where the code does set the variable */
  int here;
  gboolean is_in_loop;
} LwAssignmentSearch;

/* Whether an assignment that has no code may have been the latest. One that is read next has code,
 * wherever that is, and so has the latest one if the variable is about to be read. */
gboolean lw_source_has_dead_store (const char *source, const LwAssignmentSearch *search);
