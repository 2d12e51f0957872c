#pragma once

#include "core/base/lw-space.h"
#include "core/session/lw-scope.h"

/* A generic address into shared or local memory is the base of a window plus an offset. In a
 * cluster, the shared window has a share of this size for each block, in the order of their ranks.
 */
#define LW_WINDOW_SIZE (G_GUINT64_CONSTANT (1) << 24)

typedef enum
{
  LW_SHARE_NONE, /* there is no cluster, or no block of that rank */
  LW_SHARE_OWN,
  LW_SHARE_FOREIGN,
} LwShare;

gboolean lw_windows_locate (const LwScope *scope, guint64 pointer, LwAddress *address);
LwShare lw_windows_get_share (const LwScope *scope, guint64 address, LwDim3 *block);
gboolean lw_windows_find_foreign_block (const LwScope *scope, guint64 pointer, LwDim3 *block);
