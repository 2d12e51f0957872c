#pragma once

#include "core/values/lw-variable-tree.h"
#include "panels/base/lw-panel.h"
#include "panels/base/lw-table.h"

typedef enum
{
  LW_VARIABLE_VIEW_LOCALS,  /* edits the host's variables */
  LW_VARIABLE_VIEW_WATCHES, /* edits any variable, and the list of LwWatches */
  LW_VARIABLE_VIEW_SINGLE,  /* edits any variable under one LwWatches expression */
  LW_VARIABLE_VIEW_TIP,     /* edits nothing, and is as large as its rows */
} LwVariableViewKind;

/* The Name, Value and Type table of a variable tree, with its keys, drags and context menu. */
#define LW_TYPE_VARIABLE_VIEW (lw_variable_view_get_type ())
G_DECLARE_FINAL_TYPE (LwVariableView, lw_variable_view, LW, VARIABLE_VIEW, GtkWidget)

LwVariableView *lw_variable_view_new (gpointer tree, LwVariableViewKind kind, const char *label);
/* Shows only the rows that @filter matches, or all for NULL. */
void lw_variable_view_set_filter (LwVariableView *self, GtkFilter *filter);
const char *lw_variable_view_get_expression (LwVariableView *self);
