#pragma once

#include <gio/gio.h>

/* The path of the library that searches a program's stores. It is built with the user's nvcc and
 * Compute Sanitizer API, unless the cache has it from the same sources and tools. It is on the
 * machine of the folder @scratch, which it may leave files in. It blocks. */
char *lw_patch_build (const char *scratch, GCancellable *cancellable, GError **error);
