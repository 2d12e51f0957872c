#pragma once

#include <gio/gio.h>

/* Fails if the compute-sanitizer at @tool says that it does not take Lanewise's options. One that
 * says nothing passes. It blocks. */
gboolean lw_sanitizer_check_version (const char *tool, GCancellable *cancellable, GError **error);
