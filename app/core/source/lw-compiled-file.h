#pragma once

#include "core/base/lw-file.h"

/* A source file, as the debug information describes it. */
typedef struct
{
  char *path; /* without “.” and “..”; absolute unless the compiler's folder is not */
  const char *folder; /* the compiler's working folder, or "" */
  guint64 time;       /* this and the next two are 0 or NULL unless the compiler recorded them */
  guint64 size;
  guint8 *md5;
  const char *missing_part; /* the .dwo file of its compilation unit, if that is gone */

  /* Where its functions are read from, when they are needed. */
  const char *object; /* interned */
  LwFileStamp stamp;
  gsize image;       /* the section of a dump that holds its module, or 0 */
  guint64 unit;      /* the offset of the first compilation unit that names it, or 0 */
  gboolean is_first; /* of its module */
  GArray *functions;
} LwCompiledFile;

/* How a file here compares with a compiled one, the worst first. */
typedef enum
{
  LW_LIKENESS_OTHER_CHECKSUM,
  LW_LIKENESS_OTHER_SIZE,
  LW_LIKENESS_UNKNOWN,
  LW_LIKENESS_SAME_SIZE,
  LW_LIKENESS_SAME, /* by checksum, or by size and time */
} LwLikeness;

/* One spelling of a path, which need not exist here. A relative one stays so. */
char *lw_compiled_path_normalize (const char *path);
char *lw_compiled_path_join (const char *folder, const char *name);
/* Adds each tail of @path in @folder, the longest first. */
void lw_compiled_path_add_tails (const char *path, const char *folder, GPtrArray *paths);
void lw_compiled_file_free (gpointer data);
/* Compares by what the compiler recorded: a checksum, a size and a time, or nothing. */
LwLikeness lw_compiled_file_compare (const LwCompiledFile *self, const char *local_path);
/* FALSE if not one of its functions is on its line there, or after a decorator on the next. */
gboolean lw_compiled_file_fits (LwCompiledFile *self, const char *local_path);
