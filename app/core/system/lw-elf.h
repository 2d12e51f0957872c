#pragma once

#include <glib.h>

/* What a file's headers say about it. */
typedef struct
{
  gboolean is_elf;
  gboolean is_xz;
  gboolean is_program; /* as opposed to an object file, a cubin or a dump */
  gboolean is_core;
  gboolean is_gpu;
  gboolean is_truncated;
  gboolean has_debug_info;
  gboolean has_symbols;
  gboolean has_asan;   /* it was built with AddressSanitizer */
  gboolean links_cuda; /* the driver or the runtime, as a shared library */
  gboolean has_gpu_code;
  gboolean has_gpu_debug_info; /* some of that was built with -G */
  gboolean has_gpu_lines;      /* with -G or -lineinfo */
} LwElfInfo;

/* Fails only if the file cannot be read. */
gboolean lw_elf_inspect (const char *path, LwElfInfo *info, GError **error);
/* The libraries that a program names, and that are beside it or on its own run path. */
GStrv lw_elf_list_own_libraries (const char *path);
/* The functions of its symbol table, as "ns::f". A template has no arguments, and a name that has
 * more to it than identifiers is left out. */
GStrv lw_elf_list_functions (const char *path);
