#pragma once

#include "core/system/lw-elf-file.h"

/* The memory that a dump was told to leave out, by the driver's own numbers. */
typedef enum
{
  LW_OMITS_GLOBAL = 1 << 1,
  LW_OMITS_SHARED = 1 << 2,
  LW_OMITS_LOCAL = 1 << 3,
  LW_OMITS_CONSTANT = 1 << 5,
} LwOmissions;

/* What Lanewise reads in a GPU dump by itself, before the debugger sees it. */
typedef struct
{
  guint64 size;
  guint64 state_size;   /* without global memory: what the debugger parses as it opens the dump */
  guint64 kernel_entry; /* of its kernel; 0 unless there is exactly one */
  gboolean omits_lanes; /* as compute-sanitizer does with those that are not at fault */
  gboolean has_trap;    /* a warp has hit a breakpoint */
  LwOmissions omissions;
  GArray *managed; /* of guint64: the start and the end of each stretch of managed memory */

  /* The hardware marks only the SM if the faulting warp has exited. These are of such an SM. */
  const char *exception; /* as cuda-gdb names it; NULL if there is none */
  guint64 error_pc;      /* 0 if it is not known */
  GArray *marks;         /* of guint64: where in the file each such SM has its exception */
} LwDumpFile;

/* Fails if the dump is seen to be damaged. @self must be cleared either way. */
gboolean lw_dump_file_parse (LwDumpFile *self, LwElfFile *file, GError **error);
/* It blocks. */
gboolean lw_dump_file_read (LwDumpFile *self, const char *path, GError **error);
/* Copies the dump at @path without the exceptions that no lane has, into a temporary file that has
 * no name. Returns its descriptor, or -1. It blocks. */
int lw_dump_file_copy_unmarked (const LwDumpFile *self, const char *path, GError **error);
/* NULL unless that section of a dump holds a module. The caller unrefs it. */
LwElfFile *lw_dump_file_open_module (LwElfFile *file, gsize section);
void lw_dump_file_clear (LwDumpFile *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwDumpFile, lw_dump_file_clear)
