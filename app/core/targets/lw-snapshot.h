#pragma once

#include "core/session/lw-session.h"

/* A GPU dump of a stopped program. */
gboolean lw_snapshot_is_possible (LwSession *session);
gboolean lw_snapshot_save (LwSession *session, const char *path, GError **error);
