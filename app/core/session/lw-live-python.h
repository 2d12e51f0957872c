#pragma once

#include "core/inferior/lw-inferior.h"

/* Python's stack in the focus thread of @view, or in the main thread if the focus is on the GPU. It
 * is a new array of LwHostFrames, innermost first, and empty if there is none. May wait. */
GPtrArray *lw_live_python_read_stack (LwInferior *inferior, LwJob *job, LwView *view);
