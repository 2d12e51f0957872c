#pragma once

#include "core/system/lw-target.h"

/* Kernels under Python. The target is a script, or an interpreter with a script as its argument. */
gboolean lw_python_is_script (const char *path);
gboolean lw_python_is_target (const LwTarget *target);
/* NULL if the target names none. */
char *lw_python_dup_script (const LwTarget *target);
/* The one that the script names, else python3 on PATH. Links are not followed, because that would
 * leave a virtual environment. NULL if there is none. A version manager chooses by the @folder in
 * which the script is about to run; it is NULL for a script that is only open. */
char *lw_python_find_interpreter (const char *script, const char *folder);

/* Has CuPy keep the source of each kernel that it compiles, unless @environment says otherwise.
 * Takes that, and returns it. */
GStrv lw_python_keep_sources (LwMachine *machine, GStrv environment);
/* The folders that those sources can be in. @target may be of any kind. */
GStrv lw_python_list_source_caches (const LwTarget *target);
