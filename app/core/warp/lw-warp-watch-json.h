#pragma once

#include "core/warp/lw-warp-watch.h"

/* A Warp Watch for scripts, and in a project's state. */

void lw_warp_watch_describe (LwModel *model, JsonBuilder *builder);
void lw_warp_watch_save (LwModel *model, JsonObject *state);
void lw_warp_watch_load (LwModel *model, JsonObject *state);
