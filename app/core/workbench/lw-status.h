#pragma once

#include "core/base/lw-json-builder.h"
#include "core/session/lw-session.h"

/* What the status bar says at its two ends, and what "print status" writes. */

const char *lw_state_get_name (LwState state);
char *lw_status_dup_message (LwSession *session);
char *lw_status_dup_tools (LwInferior *inferior);
void lw_status_describe (LwSession *session, JsonBuilder *builder);
