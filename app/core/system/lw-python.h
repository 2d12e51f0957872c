#pragma once

#include "core/system/lw-target.h"

/* Kernels under Python. The target is a script, or an interpreter with a script as its argument. */
gboolean lw_python_is_script (const char *path);
gboolean lw_python_is_target (const LwTarget *target);
char *lw_python_dup_script (const LwTarget *target);
char *lw_python_find_interpreter (const char *script, const char *folder);
