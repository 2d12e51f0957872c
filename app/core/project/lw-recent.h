#pragma once

#include "core/base/lw-log.h"

/* The paths that still exist, the latest first. */
GStrv lw_recent_list (LwLog *log);
gboolean lw_recent_add (const char *path, LwLog *log, GError **error);
