#pragma once

#include "panels/variables/lw-variable-view.h"

struct _LwVariableView
{
  GtkWidget parent_instance;

  LwVariableTree *tree;
  LwVariableViewKind kind;
  GtkFilterListModel *rows; /* those of the tree that the table shows */
  LwTable *table;
  GtkColumnViewColumn *name_column;
  GtkColumnViewColumn *value_column;
  GtkColumnViewColumn *type_column;
  int character_width; /* all of these three are in pixels */
  int widest_name;
  int name_shift; /* what Name has taken from Value */
  guint widening_source;
  LwVariable *edited;
  char *text_before_edit;
};

/* lw-variable-view.c */
void lw_variable_view_select (LwVariableView *self, guint position, gboolean take_focus);
void lw_variable_view_activate (LwVariableView *self, LwVariable *row);

/* lw-variable-cells.c */
void lw_variable_view_add_columns (LwVariableView *self);
void lw_variable_view_fit_columns (LwVariableView *self);

/* lw-variable-actions.c */
void lw_variable_view_install_actions (GtkWidgetClass *klass);
void lw_variable_view_update_actions (LwVariableView *self);
void lw_variable_view_add_menu (LwVariableView *self);
const char *lw_variable_view_get_expression_of (LwVariableView *self, LwVariable *row);
gboolean lw_variable_view_can_edit_name (LwVariableView *self, LwVariable *row);
gboolean lw_variable_view_can_edit_value (LwVariableView *self, LwVariable *row);
void lw_variable_view_edit_name (LwVariableView *self, LwVariable *row);
void lw_variable_view_edit_value (LwVariableView *self, LwVariable *row);
void lw_variable_view_edit_index (LwVariableView *self, LwVariable *row);
