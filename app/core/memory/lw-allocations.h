#pragma once

#include "core/base/lw-space.h"
#include "core/inferior/lw-scope.h"

/* The allocation that an address lies in, by the record of the run. These may wait. */

typedef struct
{
  char name[64]; /* "allocation #3", or "tensor #12" */
  guint64 start;
  guint64 size;
  gboolean is_freed;
  const char *kind; /* static, and marked for translation */
} LwAllocationPlace;

/* The allocation that holds @address or held it last; else a live one that ends right before it.
 * FALSE if there is none, or no record. */
gboolean lw_allocation_find (const LwScope *scope, LwAddress address, LwAllocationPlace *place);
/* The bytes from @address to the end; 0 if it has been freed. */
guint64 lw_allocation_place_get_rest (const LwAllocationPlace *self, guint64 address);
/* "Byte 1,024 of allocation #3 (Device, 4 MiB)" */
char *lw_allocation_place_describe (const LwAllocationPlace *self, guint64 address);
