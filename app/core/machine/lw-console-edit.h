#pragma once

#include "core/gdb/lw-gdb-command.h"
#include "core/run/lw-breakpoints.h"

gboolean lw_console_edit_breakpoints (LwBreakpoints *breakpoints, const LwDebuggerCommand *command);
