#pragma once

#include "core/history/lw-comparison.h"

/* A new array of LwComparedVariables, differences first. The record has the variables of both
 * @lanes. */
GPtrArray *lw_record_compare_lanes (const LwRecord *self, const guint lanes[2]);
