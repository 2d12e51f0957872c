#pragma once

#include "core/inferior/lw-inferior.h"

/* Start Without Debugging. The inferior, which must be idle, is running until the program ends, and
 * stopping it ends the program. */
gboolean lw_plain_run_start (LwInferior *inferior, GError **error);
