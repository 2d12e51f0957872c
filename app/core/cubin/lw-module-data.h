#pragma once

#include "core/cubin/lw-cubin.h"

/* The data that a module's code refers to, such as string literals. The image has zeros where the
 * loader puts their addresses, so only its relocations tell. */

/* The object whose address is the operand of the instruction at @address. */
gboolean
lw_code_section_find_operand (const LwCodeSection *self, guint64 address, GElf_Sym *object);
/* What an operand that the image has as 0 is once it is loaded. FALSE if that is not known. */
gboolean lw_code_section_read_operand (const LwCodeSection *self, guint64 address, guint32 *value);
/* The object whose address is c[0x4][@offset]. */
gboolean lw_cubin_find_addressed (LwCubin *self, guint offset, GElf_Sym *object);
/* A copy of the text that @object starts out with. NULL if that is not certain. */
char *lw_cubin_dup_string (LwCubin *self, const GElf_Sym *object);
