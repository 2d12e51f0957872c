#pragma once

#include "core/inferior/lw-inferior.h"

/* If the source of a new stop is missing, looks among those that NVRTC was given. May wait. */
void lw_inferior_find_generated_sources (LwInferior *self, LwJob *job, const LwView *view);
