#pragma once

#include "core/inferior/lw-scope.h"

/* Finds what the scope's thread has given to assert(), and returns the debugger's level of the
 * frame that called it, or -1. May wait. */
int lw_assertion_read (LwAssertion *self, const LwScope *scope);
