#pragma once

#include "core/cubin/lw-inline-calls.h"

/* A GPU module as the compiler has written it, with no debugger to load it. Instructions are named
 * by the symbol of a function that has a section to itself, and an offset in that. */
typedef struct _LwModuleFile LwModuleFile;

/* One that cannot be read knows nothing. */
LwModuleFile *lw_module_file_open (const char *path);
void lw_module_file_free (LwModuleFile *self);
/* NULL if there is no such function. It belongs to the module. */
LwCodeSection *lw_module_file_find_code (LwModuleFile *self, const char *function);
/* A new array of the LwCodeSections that have that line, of any file, at @offset. */
GPtrArray *lw_module_file_list_code_at (LwModuleFile *self, guint64 offset, int line);
/* A new array of LwInlineCall: an instruction's line, and then the calls that it was inlined by.
 * The files belong to the module. */
GArray *lw_module_file_list_lines (LwModuleFile *self, LwCodeSection *code, guint64 offset);
/* The innermost line of the user's own code, or else the innermost. The file belongs to the module.
 * NULL without line information. */
const char *
lw_module_file_find_line (LwModuleFile *self, LwCodeSection *code, guint64 offset, int *line);
/* The PTX that an instruction was made from, which builds with -G or -lineinfo have; else NULL. It
 * belongs to the module. */
const char *lw_module_file_find_ptx (LwModuleFile *self, LwCodeSection *code, guint64 offset);

/* The same as lw_module_file_find_code(), in a module that is loaded. */
LwCodeSection *lw_cubin_find_named_code (LwCubin *cubin, const char *function);
