#pragma once

#include "panels/warp/lw-source-layer.h"

/* The lane strips in a source file. Scripts can locate "strip:LINE:LANE". */
#define LW_TYPE_STRIP_LAYER (lw_strip_layer_get_type ())
G_DECLARE_FINAL_TYPE (LwStripLayer, lw_strip_layer, LW, STRIP_LAYER, LwSourceLayer)

LwStripLayer *lw_strip_layer_add (LwSourcePanel *panel);
float lw_strip_layer_get_room (LwStripLayer *self, int line);
