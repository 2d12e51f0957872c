#pragma once

#include "core/gdb/lw-gdb-run.h"
#include "core/session/lw-session.h"

void lw_data_breakpoint_add (LwSession *session, const char *expression);
void lw_data_breakpoint_explain (LwSession *session, LwJob *job, LwStop *stop);
