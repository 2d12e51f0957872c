#pragma once

#include "core/inferior/lw-inferior.h"

typedef struct _LwPages LwPages;

/* All that it takes to read a value: the job, the thread and frame, and the preferences.
 *
 * To read in another lane, copy the struct and change the context. A copy is not cleared, and
 * must not outlive the original. */
typedef struct
{
  LwInferior *inferior;
  LwJob *job;
  LwView *view;
  LwContext context;
  /* Where the context's thread is, if that is known and it is not in the view's warp; else 0. */
  guint64 pc;
  gboolean hexadecimal;
  gboolean pointers_as_arrays;
  guint max_elements;
  GHashTable *typedefs;
  /* NULL, or names that the debugger is known to find by itself at the context's instruction. It
   * takes milliseconds to ask that of one. */
  GHashTable *plain_names;
  /* NULL, or the types that lw_describe() and the like have found at that instruction. */
  GHashTable *simple_types;
  /* NULL, or whether each piece of global memory that has been tried is readable throughout. */
  GHashTable *pieces;
  /* NULL, or what lw_describe() and the like have answered, while nothing can change the program.
   */
  GHashTable *memo;
  LwPages *pages; /* NULL, or the memory that has been read meanwhile */
  /* Within type views: how many, one inside the other, and whether there have been too many. */
  guint view_depth;
  gboolean *is_too_deep;
} LwScope;

void lw_scope_init (LwScope *self, LwInferior *inferior, LwJob *job, LwView *view);
void lw_scope_clear (LwScope *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwScope, lw_scope_clear)
