#pragma once

#include "core/gdb/lw-gdb-run.h"
#include "core/inferior/lw-scope.h"

#define LW_THROW_FUNCTION "__cxa_throw"

/* Says in @stop which C++ exception the scope's host thread is throwing, or has aborted for. It
 * changes nothing if there is none. The exception is read from memory, so this works in a core file
 * too. May wait. */
void lw_exception_explain_stop (const LwScope *scope, LwStop *stop);
