#pragma once

#include "core/base/lw-exec-wrapper.h"

/* Has the recorder preloaded into a program. The library travels inside Lanewise, as a resource. */

#define LW_PRELOAD_NAME "liblanewise-recorder.so"

/* NULL in a program that was linked without it. */
GBytes *lw_preload_dup_library (void);
/* Writes the library to @folder, where the record then appears as PID.lwrec, and sets @exec's
 * environment. The program does not see that, and so the programs that it starts are not recorded.
 * The error is a sentence on why it cannot be done. */
gboolean lw_preload_prepare (LwExec *exec, const char *folder, GError **error);
