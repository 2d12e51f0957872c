#pragma once

#include <gio/gio.h>

/* The path of the library that searches a program's stores. It is built with the user's nvcc and
 * Compute Sanitizer API, unless the cache has it from the same sources and tools. It blocks. */
char *lw_patch_build (GCancellable *cancellable, GError **error);
