#pragma once

#include "core/base/lw-space.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/inferior/lw-scope.h"

/* Functions that take a scope may wait. */

/* Follows generic pointers into shared and local memory. */

typedef enum
{
  LW_SHARE_NONE, /* there is no cluster, or no block of that rank */
  LW_SHARE_OWN,
  LW_SHARE_FOREIGN,
} LwShare;

/* Where a generic @pointer leads, if anywhere. A shared address keeps its rank. */
LwAddress lw_apertures_resolve (const LwApertures *self, guint64 pointer);
/* FALSE unless @pointer leads into the local memory of the scope's thread, or into the shared
 * memory of its block. */
gboolean lw_apertures_locate (const LwScope *scope, guint64 pointer, LwAddress *address);
/* Turns a shared or local @address into what a pointer to it holds. FALSE if that is not known. */
gboolean lw_apertures_make_generic (const LwScope *scope, LwAddress *address);
/* Whose share of the cluster's memory @address names, if it is a shared address or a generic one in
 * the shared aperture. @block may be NULL. */
LwShare lw_apertures_get_share (const LwScope *scope, guint64 address, LwDim3 *block);
/* Whether @pointer leads into the shared memory of another @block of the cluster. */
gboolean lw_apertures_find_foreign_block (const LwScope *scope, guint64 pointer, LwDim3 *block);
