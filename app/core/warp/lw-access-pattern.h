#pragma once

#include "core/inferior/lw-model.h"
#include "core/inferior/lw-scope.h"
#include "core/warp/lw-footprint.h"

/* The banks or sectors that an element expression touches, in the lanes that run together with the
 * focus lane. Where there is no footprint, the notice says why. */
#define LW_TYPE_ACCESS_PATTERN (lw_access_pattern_get_type ())
G_DECLARE_FINAL_TYPE (LwAccessPattern, lw_access_pattern, LW, ACCESS_PATTERN, LwModel)

LwAccessPattern *lw_access_pattern_new (LwInferior *inferior);
/* NULL if there is none. */
const char *lw_access_pattern_get_expression (LwAccessPattern *self);
void lw_access_pattern_set_expression (LwAccessPattern *self, const char *expression);
/* NULL if there is none. */
const LwFootprint *lw_access_pattern_get_footprint (LwAccessPattern *self);
/* Why a lane is not in the footprint; NULL if it is. */
const char *lw_access_pattern_get_absence (LwAccessPattern *self, guint lane);
/* NULL without a footprint. */
char *lw_access_pattern_dup_verdict (LwAccessPattern *self);
/* The reasons for the verdict, or why there is none. */
char *lw_access_pattern_explain (LwAccessPattern *self);

/* The verdict on @expression if that is certain, and is a bank conflict or a scattered access; else
 * NULL. May wait. */
char *lw_access_find_warning (const LwScope *scope, const char *expression);
