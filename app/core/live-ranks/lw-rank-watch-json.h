#pragma once

#include "core/live-ranks/lw-rank-watch.h"

/* For the model's class. */
void lw_rank_watch_describe (LwModel *model, JsonBuilder *builder);
void lw_rank_watch_save (LwModel *model, JsonObject *state);
void lw_rank_watch_load (LwModel *model, JsonObject *state);
