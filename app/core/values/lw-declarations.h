#pragma once

#include <glib.h>

/* Past a space, a comment, a literal or a directive; else @p itself. */
const char *lw_skip_prose (const char *p);
/* Rewrites @expression, from @line of @source, to mean the same on @frame_line, which is 0 if the
 * frame is in another file. NULL if it names a local variable that the frame cannot see. */
char *lw_declarations_adapt (const char *source, const char *expression, int line, int frame_line);
