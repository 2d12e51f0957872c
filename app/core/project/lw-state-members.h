#pragma once

#include "core/project/lw-project-state.h"
#include "core/run/lw-breakpoints.h"

/* The members of a project's state that belong to the session. */
void lw_state_save_mappings (JsonObject *root, GPtrArray *mappings);
void lw_state_load_mappings (JsonObject *root, LwSourceMap *map);
void lw_state_load_breakpoints (LwProjectState *state, LwBreakpoints *breakpoints);
void lw_state_save_breakpoints (JsonObject *root, LwBreakpoints *breakpoints);
