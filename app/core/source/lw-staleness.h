#pragma once

#include "core/session/lw-session.h"

gboolean lw_source_is_stale (LwSession *session, const char *path, gboolean is_executed);
