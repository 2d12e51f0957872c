#pragma once

#include <glib.h>

char *lw_toolkit_find (const char *program);
char *lw_toolkit_find_beside (const char *debugger, const char *program);
char *lw_toolkit_find_debugger (const char *wanted, GError **error);
gboolean lw_toolkit_has_gpu (void);
gboolean lw_toolkit_owns_source (const char *path);
