#pragma once

#include "core/session/lw-session.h"

/* Start Without Debugging. The inferior, which must be idle, is running until the program ends, and
 * stopping it ends the program. */
gboolean lw_plain_run_start (LwSession *session, GError **error);
