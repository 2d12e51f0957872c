#pragma once

#include "core/system/lw-elf-file.h"

#define LW_MD5_SIZE 16

typedef struct
{
  LwSection line; /* .debug_line */
  LwSection line_str;
  LwSection str;
} LwLineSections;

/* A source file, as the header of a DWARF line table describes it. It points into the sections. */
typedef struct
{
  gsize table;        /* the offset of that table */
  const char *folder; /* it may be empty, or relative to the compiler's working folder */
  const char *name;
  guint64 time; /* this and the next two are 0 or NULL unless the compiler recorded them */
  guint64 size;
  const guint8 *md5;
} LwLineTableFile;

typedef void (*LwLineTableFunc) (const LwLineTableFile *file, gpointer data);

/* Tables that are damaged, or of an unknown version, are left out. */
void
lw_line_tables_foreach_file (const LwLineSections *sections, LwLineTableFunc func, gpointer data);
