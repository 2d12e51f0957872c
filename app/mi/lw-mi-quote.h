#pragma once

#include <glib.h>

/* Makes one MI argument of any text. Bytes above ASCII pass as they are: the debugger refuses its
 * own octal escapes for them. */
char *lw_mi_quote (const char *text);
