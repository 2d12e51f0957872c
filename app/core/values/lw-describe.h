#pragma once

#include "core/gdb/lw-gdb-values.h"
#include "core/inferior/lw-scope.h"

/* Functions that take a scope may wait. The caller owns any result that is not const. */

/* The debugger's type and text for an expression. Lanes at one instruction share the type, so where
 * it is simple, all but the first are asked only for the value. That takes half the time. */

typedef char *(*LwQuestion) (LwJob *job, const LwContext *context, const char *expression);

/* For a scope's simple_types. */
GHashTable *lw_simple_types_new (void);
/* For a scope's memo. */
GHashTable *lw_memo_new (void);
/* @target_size, which may be NULL, is that of what a pointer points at. */
LwRawValue *
lw_describe (const LwScope *scope, const char *expression, guint64 *target_size, GError **error);
/* Only the text. */
char *lw_describe_value (const LwScope *scope, const char *expression, GError **error);
/* Asks a @question whose answer depends on the instruction alone. NULL is an answer too. */
char *lw_recall (const LwScope *scope, LwQuestion question, const char *expression);
/* With typedefs resolved; NULL if there is no such expression. */
char *lw_describe_type (const LwScope *scope, const char *expression);
/* The type that its value comes with, or "" if that has none; NULL if it cannot be read. */
char *lw_describe_value_type (const LwScope *scope, const char *expression);
