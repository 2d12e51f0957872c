#pragma once

#include "core/base/lw-machine.h"

/* Finds one of CUDA's programs: on PATH, under CUDA_HOME, in the toolkit's usual folders, or where
 * build-aux/demo put it. NULL if it is nowhere. */
char *lw_toolkit_find_on (LwMachine *machine, const char *program);
/* On this machine, and on the one that has @file, which may be NULL. */
char *lw_toolkit_find (const char *program);
char *lw_toolkit_find_for (const char *file, const char *program);
/* A debugger works best with the tools of its own version. @debugger may be NULL. */
char *lw_toolkit_find_beside (const char *debugger, const char *program);
/* @wanted is the user's choice, which is never replaced by another. It may be NULL or empty. */
char *lw_toolkit_find_debugger (LwMachine *machine, const char *wanted, GError **error);
gboolean lw_toolkit_has_gpu_on (LwMachine *machine);
gboolean lw_toolkit_has_gpu (void);
/* Has cuobjdump put the GPU modules of @program in @folder, and returns their paths. It blocks. */
GStrv
lw_toolkit_unpack_modules (const char *program, const char *folder, GCancellable *cancellable);
/* Whether a source file is one of CUDA's or the system's headers, and so not the user's code. The
 * program may have been built elsewhere, so the path alone has to tell. */
gboolean lw_toolkit_owns_source (const char *path);
/* Whether a GPU thread is best shown on a line of this file, which may be NULL: it is neither the
 * toolkit's, nor of a library that kernels are written with, such as CUTLASS. */
gboolean lw_toolkit_is_user_source (const char *path);
