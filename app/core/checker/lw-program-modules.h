#pragma once

#include <gio/gio.h>

/* The GPU modules that are embedded in a program. Of an access in a race, the sanitizer names only
 * the innermost line and an offset in some function. These tell where that was inlined. */
typedef struct _LwProgramModules LwProgramModules;

/* cuobjdump unpacks them into @folder when they are first needed. @program may be NULL. */
LwProgramModules *
lw_program_modules_new (const char *program, const char *folder, GCancellable *cancellable);
void lw_program_modules_free (LwProgramModules *self);
/* A new array of LwInlineCall, as lw_module_file_list_lines() gives. It is empty unless all the
 * functions that have that line at that offset agree. It blocks. */
GArray *
lw_program_modules_list_lines (LwProgramModules *self, const char *file, int line, guint64 offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwProgramModules, lw_program_modules_free)
