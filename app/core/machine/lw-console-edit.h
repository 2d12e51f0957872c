#pragma once

#include "core/gdb/lw-gdb-command.h"
#include "core/run/lw-binder.h"

gboolean lw_console_edit_breakpoints (LwBinder *binder, const LwDebuggerCommand *command);
