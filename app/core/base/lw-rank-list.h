#pragma once

#include <glib.h>

/* Lists of a job's ranks, as people read and write them. @ranks may be in any order, and may
 * repeat.
 */

/* "2", "0, 1 and 3" or "0-62". Three or more in a row become a range. */
char *lw_rank_list_format (const guint *ranks, guint count);
/* "rank 2" or "ranks 0, 1 and 3". */
char *lw_rank_list_describe (const guint *ranks, guint count);

/* Fails unless @text is a list such as "0,2-5". */
gboolean lw_rank_list_check (const char *text, GError **error);
/* @text has passed that check. */
gboolean lw_rank_list_contains (const char *text, guint rank);
