#pragma once

#include "agent/lw-dump-scan.h"
#include "core/system/lw-elf-file.h"

/* What Lanewise reads in a GPU dump by itself, before the debugger sees it. */
typedef struct
{
  guint64 size;
  guint64 state_size;   /* without global memory: what the debugger parses as it opens the dump */
  guint64 kernel_entry; /* of its kernel; 0 unless there is exactly one */
  gboolean omits_lanes; /* as compute-sanitizer does with those that are not at fault */
  gboolean has_trap;    /* a warp has hit a breakpoint */
  LwOmissions omissions;
  GArray *modules; /* of guint64: the sections that hold one */
  GArray *managed; /* of guint64: the start and the end of each stretch of managed memory */

  /* The hardware marks only the SM if the faulting warp has exited. These are of such an SM. */
  const char *exception; /* as cuda-gdb names it; NULL if there is none */
  guint64 error_pc;      /* 0 if it is not known */
} LwDumpFile;

/* Fails if the dump is seen to be damaged. @self must be cleared either way. */
gboolean lw_dump_file_parse (LwDumpFile *self, LwElfFile *file, GError **error);
/* It blocks. */
gboolean lw_dump_file_read (LwDumpFile *self, const char *path, GError **error);
/* Copies the dump at @path to @copy, on the same machine, without the exceptions that no lane has.
 * @copy is NULL if it could not be made. It blocks. */
gboolean lw_dump_file_copy_unmarked (const LwDumpFile *self,
                                     const char *path,
                                     const char *copy,
                                     GError **error);
/* Of guint64: the sections of @file, which is at @path, that hold a module. A file that is no dump
 * has none. It blocks. */
GArray *lw_dump_file_list_modules (LwElfFile *file, const char *path);
void lw_dump_file_clear (LwDumpFile *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwDumpFile, lw_dump_file_clear)
