#pragma once

#include "core/sass/lw-opcode.h"
#include "core/system/lw-elf-file.h"
#include "core/system/lw-gpu-generation.h"

/* The code and the call graph of a GPU module, from the image that cuda-gdb keeps of it once it is
 * loaded. The debugger's own disassembly shows no call's target, and it cannot read code. */
typedef struct _LwCubin LwCubin;

/* One function's code. An optimised kernel has the functions that it calls behind it. */
typedef struct
{
  guint64 start;
  LwSection bytes;
  guint64 kernel_size; /* a thread in this much of it has no callers */

  /*< private >*/
  LwCubin *cubin;
  gsize index;
  GArray *rows; /* of its line table; NULL until they are needed */
} LwCodeSection;

/* What cannot be read is left out, so a damaged image is an empty module. */
LwCubin *lw_cubin_new (LwElfFile *image);
/* NULL unless the file has code at @address. The caller frees it. */
LwCubin *lw_cubin_open (const char *path, guint64 address);
void lw_cubin_free (LwCubin *self);
LwElfFile *lw_cubin_get_image (LwCubin *self);
const LwGpuGeneration *lw_cubin_get_generation (LwCubin *self);
/* 90 for sm_90. */
guint lw_cubin_get_architecture (LwCubin *self);
/* The innermost function around @address. Its @bytes belong to the module. */
gboolean lw_cubin_find_function (LwCubin *self, guint64 address, guint64 *start, LwSection *bytes);
/* The linker's name for the outermost function around @address, which belongs to the module; or
 * NULL. */
const char *lw_cubin_find_symbol (LwCubin *self, guint64 address, guint64 *start);
/* It belongs to the module. NULL if that has no code at @address. */
LwCodeSection *lw_cubin_find_code (LwCubin *self, guint64 address);
/* FALSE for a call through a pointer. @callee is 0 for a function of the driver's. */
gboolean lw_cubin_find_callee (LwCubin *self, guint64 call, guint64 *callee);
/* Appends the address (guint64) of each barrier that can be reached before @call returns. FALSE for
 * an unknown generation. */
gboolean lw_cubin_collect_barriers (LwCubin *self, guint64 call, GArray *addresses);
/* A new array of the first addresses (guint64) of the kernels whose threads may come to @address.
 */
GArray *lw_cubin_list_entries (LwCubin *self, guint64 address);

gboolean lw_code_section_contains (const LwCodeSection *self, guint64 address);
/* For the value of a symbol or the place of a relocation. */
guint64 lw_code_section_to_offset (const LwCodeSection *self, guint64 value);
/* LW_OPCODE_OTHER outside the section, and for an unknown generation. */
LwOpcode lw_code_section_get_opcode (const LwCodeSection *self, guint64 address);
/* A new array of the addresses (guint64) of all such instructions, here and in the functions that
 * are called from here. */
GArray *lw_code_section_list_reached (const LwCodeSection *self, LwOpcode opcode);
/* A new array with the code (LwSection) of each of those functions. */
GArray *lw_code_section_list_callees (const LwCodeSection *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwCubin, lw_cubin_free)
