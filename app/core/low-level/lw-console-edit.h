#pragma once

#include "core/gdb/lw-gdb-command.h"
#include "core/run/lw-binder.h"

/* FALSE if the command is not about the user's breakpoints after all, as “delete display”. */
gboolean lw_console_edit_breakpoints (LwBinder *binder, const LwDebuggerCommand *command);
