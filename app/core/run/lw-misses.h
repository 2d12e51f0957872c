#pragma once

#include "core/session/lw-session.h"

char *lw_misses_explain (LwSession *session, LwJob *job);
void lw_misses_leave_program (LwSession *session);
