#pragma once

#include "core/values/lw-variable-tree.h"
#include "panels/base/lw-panel.h"
#include "panels/base/lw-table.h"

/* The Name, Value and Type table of a variable tree. Names can be edited if the tree is LwWatches.
 * It has the actions variables.edit, variables.edit-value and variables.copy-value. */
#define LW_TYPE_VARIABLE_VIEW (lw_variable_view_get_type ())
G_DECLARE_FINAL_TYPE (LwVariableView, lw_variable_view, LW, VARIABLE_VIEW, GtkWidget)

LwVariableView *lw_variable_view_new (LwVariableTree *tree, const char *label);
LwTable *lw_variable_view_get_table (LwVariableView *self);
void lw_variable_view_describe (LwVariableView *self, JsonBuilder *builder);
