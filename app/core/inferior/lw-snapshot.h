#pragma once

#include "core/inferior/lw-inferior.h"

/* A GPU dump of a stopped program. */
gboolean lw_snapshot_is_possible (LwInferior *inferior);
gboolean lw_snapshot_save (LwInferior *inferior, const char *wanted, GError **error);
