#pragma once

#include "core/session/lw-session.h"

void lw_data_breakpoint_add (LwSession *session, const char *expression);
