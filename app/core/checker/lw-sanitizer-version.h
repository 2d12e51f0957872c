#pragma once

#include <gio/gio.h>

gboolean lw_sanitizer_check_version (const char *tool, GCancellable *cancellable, GError **error);
