#pragma once

#include <stdint.h>

#include "agent/lw-buffer.h"

/* What has to be read in a GPU dump before the debugger sees it. It takes all of the tables, so it
 * is done on the machine that has the file. */

/* The memory that a dump was told to leave out, by the driver's own numbers. */
typedef enum
{
  LW_OMITS_GLOBAL = 1 << 1,
  LW_OMITS_SHARED = 1 << 2,
  LW_OMITS_LOCAL = 1 << 3,
  LW_OMITS_CONSTANT = 1 << 5,
} LwOmissions;

typedef enum
{
  LW_DUMP_IS_SOUND,
  LW_DUMP_LACKS_SECTIONS,
  LW_DUMP_SECTION_PAST_END,
  LW_DUMP_BAD_FIELD,
  LW_DUMP_MISPLACED_WARPS,
} LwDumpDamage;

/* LwDumpFile explains the fields that it has too. */
typedef struct
{
  uint64_t size;
  uint64_t state_size;
  uint64_t kernel_entry;
  uint64_t error_pc;
  uint32_t exception;
  uint32_t omissions;
  uint32_t omits_lanes;
  uint32_t has_trap;

  uint32_t damage;
  uint32_t bad_value;
  char bad_field[32];

  /* The numbers are these, in turn. */
  uint64_t n_marks;   /* where in the file an SM has an exception that none of its lanes has */
  uint64_t n_managed; /* the start and the end of each stretch of managed memory */
  uint64_t n_modules; /* the sections that hold one */
  uint64_t numbers[];
} LwDumpScan;

/* Adds an LwDumpScan to the empty buffer @out. */
void lw_dump_scan (const void *bytes, size_t size, LwBuffer *out);
/* The same for a file. Returns 0 or an errno. */
int lw_dump_scan_file (const char *path, LwBuffer *out);
