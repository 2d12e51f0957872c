#pragma once

#include "core/inferior/lw-scope.h"

/* These may wait. */

/* Finds what the scope's thread has given to assert(), and the instruction that made the @call.
 * Returns the debugger's level of that frame, or -1. */
int lw_assertion_read (LwAssertion *self, const LwScope *scope, guint64 *call);
/* Where the driver's function returns to, or 0. The debugger leaves that frame out, and can give
 * the one before it the PC of another instruction. */
guint64 lw_assertion_find_return (LwJob *job, const LwFocus *thread);
