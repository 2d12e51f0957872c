#pragma once

#include "core/session/lw-session.h"

void lw_trace_log (LwSession *session, LwJob *job, const char *format, const GArray *threads);
