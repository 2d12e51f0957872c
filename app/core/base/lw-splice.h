#pragma once

#include <glib.h>

/* An edit, as far as line numbers go: from @line on, counted from 1, @removed lines gave way to
 * @added ones. In an array, each counts lines as the ones before it have left them. */
typedef struct
{
  int line;
  int removed;
  int added;
} LwSplice;

int lw_splice_follow (LwSplice splice, int line);
int lw_splices_follow (const GArray *splices, int line);
int lw_splices_trace_back (const GArray *splices, guint first, int line);
GArray *lw_splices_compare (const char *old_text, const char *new_text);
