#pragma once

#include "core/gdb/lw-gdb-code.h"
#include "core/source/lw-source-map.h"

/* An instruction, or the source line that the following ones come from. */
typedef struct
{
  gboolean is_source;
  guint64 address; /* of an instruction */
  char *text;
  char *file; /* NULL without line information */
  int line;
} LwListingLine;

/* The LwListingLines of @code, which holds LwInstructions. Of a very long function, only the part
 * around @anchor is kept. */
GArray *lw_listing_new (const GArray *code, guint64 anchor, LwSourceMap *source_map);
/* The index of the instruction that starts at @address, or -1. */
int lw_listing_find (const GArray *listing, guint64 address);
