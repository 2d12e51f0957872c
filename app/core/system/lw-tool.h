#pragma once

#include <gio/gio.h>

/* What a program prints, as UTF-8. It blocks, so the window calls it in a thread. NULL if the
 * program fails, takes too long or is cancelled. It runs on the machine that a path in @argv leads
 * to. */
char *lw_tool_ask (const char *const *argv, GCancellable *cancellable, GError **error);
/* The same for a program that may print up to @max_size bytes, and take that many seconds. */
char *lw_tool_read (const char *const *argv,
                    gsize max_size,
                    guint max_seconds,
                    GCancellable *cancellable,
                    GError **error);
