#pragma once

#include "core/session/lw-live-rank.h"

/* A warning about those of @ranks, which are LwLiveRanks, that are debugged on one GPU; or NULL. */
char *lw_shared_gpus_explain (const GPtrArray *ranks);
