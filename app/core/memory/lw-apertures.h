#pragma once

#include "core/base/lw-space.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/inferior/lw-scope.h"

/* Follows generic pointers into shared and local memory. */

typedef enum
{
  LW_SHARE_NONE, /* there is no cluster, or no block of that rank */
  LW_SHARE_OWN,
  LW_SHARE_FOREIGN,
} LwShare;

LwAddress lw_apertures_resolve (const LwApertures *self, guint64 pointer);
gboolean lw_apertures_locate (const LwScope *scope, guint64 pointer, LwAddress *address);
gboolean lw_apertures_make_generic (const LwScope *scope, LwAddress *address);
LwShare lw_apertures_get_share (const LwScope *scope, guint64 address, LwDim3 *block);
gboolean lw_apertures_find_foreign_block (const LwScope *scope, guint64 pointer, LwDim3 *block);
