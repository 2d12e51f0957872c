#pragma once

#include "core/gdb/lw-gdb-values.h"
#include "core/inferior/lw-scope.h"

/* The debugger's type and text for an expression. Lanes at one instruction share the type, so where
 * it is simple, all but the first are asked only for the value. That takes half the time. */

typedef char *(*LwQuestion) (LwJob *job, const LwContext *context, const char *expression);

GHashTable *lw_simple_types_new (void);
LwRawValue *
lw_describe (const LwScope *scope, const char *expression, guint64 *target_size, GError **error);
char *lw_recall (const LwScope *scope, LwQuestion question, const char *expression);
char *lw_describe_type (const LwScope *scope, const char *expression);
