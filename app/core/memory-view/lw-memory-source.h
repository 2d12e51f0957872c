#pragma once

#include "core/base/lw-space.h"
#include "core/values/lw-value.h"

/* An expression for a place in memory, and the thread that it is meant in. That is the focus,
 * unless it was dragged out of another lane; then it stays that lane's until the focus moves. */
typedef struct
{
  char *expression; /* NULL if there is none */
  gboolean has_thread;
  LwFocus thread;
  LwFocus focus; /* at the time of the drag */
} LwMemorySource;

void lw_memory_source_set (LwMemorySource *self,
                           LwInferior *inferior,
                           const char *expression,
                           const LwFocus *thread);
void lw_memory_source_clear (LwMemorySource *self);
void lw_memory_source_enter (LwMemorySource *self, LwScope *scope);

char *lw_memory_unwrap (const LwScope *scope, const LwValue *value);
gboolean
lw_memory_find_place (const LwScope *scope, const char *text, LwPlace *place, GError **error);
gboolean lw_memory_is_same (LwSpace space, const LwFocus *a, const LwFocus *b);
char *lw_memory_describe_owner (LwSpace space, const LwFocus *focus);
char *lw_memory_explain_unreadable (const LwScope *scope, LwAddress address);
