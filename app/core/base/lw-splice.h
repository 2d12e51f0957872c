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

/* Where @line is after the edit. A line that is gone gives the nearest that is left. */
int lw_splice_follow (LwSplice splice, int line);
int lw_splices_follow (const GArray *splices, int line);
/* Where @line was before the splice at the index @first. */
int lw_splices_trace_back (const GArray *splices, guint first, int line);
/* A new array of the LwSplices that turn one text into the other, from the top down. */
GArray *lw_splices_compare (const char *old_text, const char *new_text);
