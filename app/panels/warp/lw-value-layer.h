#pragma once

#include "panels/warp/lw-strip-layer.h"

/* The values at the ends of the lines just executed. */
#define LW_TYPE_VALUE_LAYER (lw_value_layer_get_type ())
G_DECLARE_FINAL_TYPE (LwValueLayer, lw_value_layer, LW, VALUE_LAYER, LwSourceLayer)

void lw_value_layer_add (LwSourcePanel *panel, LwStripLayer *strips);
