#pragma once

#include "core/session/lw-session.h"

void lw_frame_gate_install (LwSession *session);
