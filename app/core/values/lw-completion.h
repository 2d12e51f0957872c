#pragma once

#include "core/inferior/lw-scope.h"

/* The names that could stand at the end of what the user has typed. */

typedef enum
{
  LW_COMPLETE_EXPRESSION,
  LW_COMPLETE_FUNCTION,
} LwCompletionKind;

typedef struct
{
  LwCompletionKind kind;
  const char *text; /* up to the cursor */
  const char *file; /* where an expression will be evaluated, if not in the scope; else NULL */
  int line;
} LwCompletionRequest;

/* Where in @text the name starts that a completion replaces. FALSE if none can follow. */
gboolean lw_completion_find_start (const char *text, gsize *start);
/* In order, each once. @scope is NULL unless the program is stopped; with one, it may wait. */
GStrv lw_complete (LwInferior *inferior, const LwScope *scope, const LwCompletionRequest *request);
