#pragma once

#include "core/grid/lw-grid-watch.h"

/* The Grid Watch for scripts, and in a project's state. */

void lw_grid_watch_describe (LwModel *model, JsonBuilder *builder);
void lw_grid_watch_save (LwModel *model, JsonObject *state);
void lw_grid_watch_load (LwModel *model, JsonObject *state);
