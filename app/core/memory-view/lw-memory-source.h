#pragma once

#include "core/base/lw-space.h"
#include "core/values/lw-value.h"

/* Functions that take a scope may wait. The caller owns any result that is not const. */

/* An expression for a place in memory, and the thread that it is meant in. That is the focus,
 * unless it was dragged out of another lane; then it stays that lane's until the focus moves. */
typedef struct
{
  char *expression; /* NULL if there is none */
  gboolean has_thread;
  LwFocus thread;
  LwFocus focus; /* at the time of the drag */
} LwMemorySource;

/* @thread is NULL for the focus. */
void lw_memory_source_set (LwMemorySource *self,
                           LwInferior *inferior,
                           const char *expression,
                           const LwFocus *thread);
void lw_memory_source_clear (LwMemorySource *self);
/* Moves @scope to the source's thread, while that has the selected frame. */
void lw_memory_source_enter (LwMemorySource *self, LwScope *scope);

/* An expression for what a container or a smart pointer holds; NULL if @value is neither. */
char *lw_memory_unwrap (const LwScope *scope, const LwValue *value);
/* Where an address, a pointer or a variable leads. A container leads to its elements. */
gboolean
lw_memory_find_place (const LwScope *scope, const char *text, LwPlace *place, GError **error);
/* Whether two threads see the same bytes at the same address of @space. */
gboolean lw_memory_is_same (LwSpace space, const LwFocus *a, const LwFocus *b);
/* Whose memory that is; NULL if it is everybody's. */
char *lw_memory_describe_owner (LwSpace space, const LwFocus *focus);
char *lw_memory_explain_unreadable (const LwScope *scope, LwAddress address);
