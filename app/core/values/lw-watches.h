#pragma once

#include "core/values/lw-variable-tree.h"

/* The user's expressions. Indexes are those of LwVariable.root. */
#define LW_TYPE_WATCHES (lw_watches_get_type ())
G_DECLARE_FINAL_TYPE (LwWatches, lw_watches, LW, WATCHES, LwVariableTree)

LwWatches *lw_watches_new (LwInferior *inferior, gboolean with_new_row);
guint lw_watches_get_count (LwWatches *self);
const char *lw_watches_get (LwWatches *self, guint index);
void lw_watches_add (LwWatches *self, const char *text);
/* An index past the end adds a watch, and blank text removes one. */
void lw_watches_set (LwWatches *self, guint index, const char *text);
void lw_watches_remove (LwWatches *self, guint index);
/* @texts may be NULL. */
void lw_watches_replace_all (LwWatches *self, const char *const *texts);
/* Lets a watch assign or call, this one time. Its result shows until the program moves on. */
void lw_watches_evaluate_once (LwWatches *self, guint index);
