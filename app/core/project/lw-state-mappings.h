#pragma once

#include "core/base/lw-json.h"
#include "core/source/lw-source-map.h"

/* The source mappings that Locate has taught, as a project's state keeps them. */

/* @mappings are from, to, from, to… */
void lw_state_save_mappings (JsonObject *root, GPtrArray *mappings);
void lw_state_load_mappings (JsonObject *root, LwSourceMap *map);
