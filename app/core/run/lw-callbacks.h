#pragma once

#include <glib.h>

/* Whether @function, which may be NULL, is in a namespace of the standard library or the toolkit.
 */
gboolean lw_function_is_of_library (const char *function);
/* Whether the library's @function, which may be NULL, is likely to call the user's code: its
 * template arguments name a function, or a type that is not a library's own. */
gboolean lw_function_may_call_back (const char *function);
