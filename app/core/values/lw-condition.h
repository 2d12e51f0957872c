#pragma once

#include "core/inferior/lw-scope.h"
#include "core/values/lw-expression.h"

/* Functions that take a scope may wait. The caller owns any result that is not const. */

/* A breakpoint's condition is evaluated as a watch is, which takes a stop. To spare most of those
 * in host code, the debugger tests a prefilter: an expression that holds, or fails, wherever the
 * condition may hold. It leaves out each part that the debugger could get wrong. */

/* A condition may call strcmp() and the like, but "i = 5" is surely a typo. @scope may be NULL. */
LwNode *lw_condition_parse (const LwScope *scope, const char *text, GError **error);
/* For the host instruction at which @scope stands, or a guess for any if that is NULL. Gives NULL
 * if the debugger must stop every time. With @has_cuda, a host pointer may lead to a GPU's memory.
 */
char *lw_condition_spell_prefilter (const LwScope *scope, const LwNode *node, gboolean has_cuda);
