#pragma once

#include "core/inferior/lw-inferior.h"

char *lw_misses_explain (LwInferior *inferior, LwJob *job);
