#pragma once

#include "core/inferior/lw-scope.h"
#include "core/values/lw-expression.h"

/* A breakpoint's condition is evaluated as a watch is, which takes a stop. To spare most of those,
 * the debugger tests a prefilter: an expression that holds, or fails, wherever the condition may
 * hold. It leaves out each part that the debugger could get wrong. */

LwNode *lw_condition_parse (const LwScope *scope, const char *text, GError **error);
char *lw_condition_spell_prefilter (const LwScope *scope, const LwNode *node, gboolean has_cuda);
gboolean lw_condition_needs_types (const LwNode *node);
