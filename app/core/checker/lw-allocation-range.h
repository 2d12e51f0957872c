#pragma once

#include "core/checker/lw-check.h"
#include "core/inferior/lw-scope.h"

/* From an address to an allocation and an offset, and back in another run, by the recorder's list
 * of allocations. These may wait. */

/* The search for the writers of what @expression names: an element, what a pointer points at, or
 * with a count several of those. A number is an address, and its count is of bytes. */
gboolean
lw_check_find_range (LwCheck *self, const LwScope *scope, const char *expression, GError **error);
/* FALSE unless the inferior's program has made that allocation. */
gboolean
lw_allocation_range_locate (const LwAllocationRange *self, LwInferior *inferior, guint64 *start);
