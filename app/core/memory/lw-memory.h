#pragma once

#include "core/base/lw-space.h"
#include "core/inferior/lw-scope.h"

/* The one way to the program's memory. The debugger answers several kinds of bad read with
 * plausible bytes; these functions do not. */

gboolean lw_memory_locate (const LwScope *scope, guint64 pointer, LwAddress *address);
char *lw_memory_find_obstacle (const LwScope *scope, LwAddress address);
gboolean lw_memory_is_readable (const LwScope *scope, LwAddress address, guint64 length);
void lw_memory_read (
    const LwScope *scope, LwAddress address, guint length, guint8 *bytes, guint8 *valid);
gsize lw_memory_read_bulk (const LwScope *scope, LwAddress address, gsize length, guint8 *bytes);
LwAddress lw_address_new (LwSpace space, guint64 number);
