#pragma once

#include "core/inferior/lw-scope.h"

/* Each costs an evaluation in 32 lanes at every stop. */
#define LW_MAX_AUTOS 6

/* The variables and elements that the scope's line and the one before it name: a new array of at
 * most LW_MAX_AUTOS expressions, without those in @known. May wait. */
GPtrArray *lw_autos_list (const LwScope *scope, GPtrArray *known);
