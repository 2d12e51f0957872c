#pragma once

#include "core/base/lw-space.h"
#include "core/inferior/lw-scope.h"

/* Functions that take a scope may wait. The caller owns any result that is not const. */

/* The one path to the program's memory. The debugger answers several kinds of bad read with
 * plausible bytes; these functions do not. */

/* Finds the space that a plain pointer leads into. In host code that can be the GPU's global
 * memory. If it leads nowhere, the answer is FALSE and the space is generic or host. */
gboolean lw_memory_locate (const LwScope *scope, guint64 pointer, LwAddress *address);
/* Why @address cannot be read, where the program is not at fault. Otherwise NULL. */
char *lw_memory_find_obstacle (const LwScope *scope, LwAddress address);
gboolean lw_memory_is_readable (const LwScope *scope, LwAddress address, guint64 length);
/* Sets @valid[i] for each of @bytes that could be read. Generic addresses never can: find their
 * space with lw_memory_locate() first. */
void lw_memory_read (
    const LwScope *scope, LwAddress address, guint length, guint8 *bytes, guint8 *valid);
/* All or nothing, in one request of up to a megabyte. It may fail for memory that can be read. */
gboolean
lw_memory_read_whole (const LwScope *scope, LwAddress address, guint length, guint8 *bytes);
/* For megabytes. Stops at the first byte that cannot be read, and returns how many came before. */
gsize lw_memory_read_bulk (const LwScope *scope, LwAddress address, gsize length, guint8 *bytes);
/* From a pointer's value as the debugger prints it. */
LwAddress lw_address_new (LwSpace space, guint64 number);
