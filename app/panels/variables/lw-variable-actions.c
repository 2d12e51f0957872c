/* What the user can do with the selected row: the "variables" actions, and their context menu. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/values/lw-watches.h"
#include "panels/base/lw-cell-editor.h"
#include "panels/base/lw-completer.h"
#include "panels/base/lw-panel.h"
#include "panels/variables/lw-variable-view-private.h"

static LwInferior *
get_inferior (LwVariableView *self)
{
  return lw_model_get_inferior (self->tree);
}

static GtkWidget *
open_editor (LwVariableView *self,
             LwVariable *row,
             GtkColumnViewColumn *column,
             const char *text,
             LwEditedFunc func,
             LwEditedFunc left_func)
{
  GtkWidget *cell = lw_table_find_cell (self->table, row, column);
  GtkWidget *entry = NULL;

  g_set_object (&self->edited, row);
  lw_text_set (&self->text_before_edit, text != NULL ? text : "");
  if (cell != NULL)
    entry = lw_cell_editor_open (GTK_WIDGET (self), cell, text, func, left_func, self);
  return entry;
}

/* Selects the top-level row @index, or else the last one. */
static void
select_root (LwVariableView *self, guint index)
{
  GListModel *rows = lw_variable_tree_get_rows (self->tree);
  guint position = 0;

  for (; position + 1 < g_list_model_get_n_items (rows); position++)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, position);

      if (row->root == index)
        break;
    }
  lw_variable_view_select (self, position, TRUE);
}

static void
on_name_left (const char *text, gpointer data)
{
  LwVariableView *self = data;

  if (!g_str_equal (text, self->text_before_edit))
    lw_watches_set (LW_WATCHES (self->tree), self->edited->root, text);
}

static void
on_name_edited (const char *text, gpointer data)
{
  LwVariableView *self = data;
  guint index = self->edited->root;

  if (g_str_equal (text, self->text_before_edit))
    return;
  lw_watches_set (LW_WATCHES (self->tree), index, text);
  select_root (self, self->edited->role == LW_VARIABLE_NEW ? G_MAXUINT : index);
}

gboolean
lw_variable_view_can_edit_name (LwVariableView *self, LwVariable *row)
{
  return self->kind == LW_VARIABLE_VIEW_WATCHES && row->depth == 0;
}

void
lw_variable_view_edit_name (LwVariableView *self, LwVariable *row)
{
  GtkWidget *entry =
      open_editor (self, row, self->name_column, row->name, on_name_edited, on_name_left);

  if (entry != NULL)
    lw_entry_add_completion (entry, lw_model_get_inferior (self->tree), LW_COMPLETE_EXPRESSION,
                             NULL, 0);
}

static void
on_index_edited (const char *text, gpointer data)
{
  LwVariableView *self = data;
  g_autoptr (GError) error = NULL;

  if (*text != '\0' && !lw_variable_tree_go_to_index (self->tree, self->edited, text, &error))
    lw_inferior_report_problem (get_inferior (self), "%s", error->message);
}

void
lw_variable_view_edit_index (LwVariableView *self, LwVariable *row)
{
  open_editor (self, row, self->value_column, NULL, on_index_edited, NULL);
}

static gboolean
check_editable (LwVariableView *self, LwVariable *row)
{
  LwView *view = lw_inferior_get_view (get_inferior (self));
  const char *reason = NULL;

  if (lw_history_get_past (get_inferior (self)) != NULL)
    reason = _ ("The history cannot be changed.");
  else if (view == NULL || row->value == NULL)
    reason = _ ("The program is not stopped.");
  else if (!lw_inferior_is_live (get_inferior (self)))
    reason = _ ("A dump cannot be changed.");
  else if (row->value->source == NULL)
    reason = _ ("The debugger has no expression for it.");
  else if (self->kind == LW_VARIABLE_VIEW_LOCALS &&
           (view->context.focus.on_device || lw_space_is_gpu_memory (row->value->space)))
    reason = _ ("Locals changes host variables only. Add it to Watch, and change it there.");

  if (reason != NULL)
    lw_inferior_report_problem (get_inferior (self), _ ("Cannot change “%s”. %s"), row->name,
                                reason);
  return reason == NULL;
}

/* The program may have moved on while the user typed. */
static void
on_value_edited (const char *text, gpointer data)
{
  LwVariableView *self = data;

  if (*text != '\0' && !g_str_equal (text, self->text_before_edit) &&
      check_editable (self, self->edited))
    lw_assign (get_inferior (self), self->edited->value->source, text);
}

gboolean
lw_variable_view_can_edit_value (LwVariableView *self, LwVariable *row)
{
  return self->kind != LW_VARIABLE_VIEW_TIP && row->value != NULL && row->value->error == NULL &&
         row->value->kind <= LW_VALUE_POINTER;
}

void
lw_variable_view_edit_value (LwVariableView *self, LwVariable *row)
{
  g_autofree char *text = lw_value_dup_editable (row->value);

  /* A click elsewhere writes nothing: it may have been on another thread or frame. */
  if (check_editable (self, row))
    open_editor (self, row, self->value_column, text, on_value_edited, NULL);
}

/* What to watch to get @row, which may be NULL. NULL if there is no such expression. */
const char *
lw_variable_view_get_expression_of (LwVariableView *self, LwVariable *row)
{
  if (row != NULL && row->depth == 0 && self->kind != LW_VARIABLE_VIEW_LOCALS)
    return row->name;
  return row != NULL && row->value != NULL ? row->value->source : NULL;
}

/* That of the selected row, or NULL. */
const char *
lw_variable_view_get_expression (LwVariableView *self)
{
  return lw_variable_view_get_expression_of (self, lw_table_get_selected (self->table));
}

static void
on_row_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LwVariableView *self = LW_VARIABLE_VIEW (widget);
  LwVariable *row = lw_table_get_selected (self->table);
  guint index = row->root;

  if (g_str_equal (name, "variables.edit-name"))
    lw_variable_view_edit_name (self, row);
  else if (g_str_equal (name, "variables.edit-value"))
    lw_variable_view_edit_value (self, row);
  else if (g_str_equal (name, "variables.go-to-index"))
    lw_variable_view_edit_index (self, row);
  else if (g_str_equal (name, "variables.evaluate"))
    lw_watches_evaluate_once (LW_WATCHES (self->tree), index);
  else if (g_str_equal (name, "variables.copy-value"))
    lw_widget_copy_text (widget, row->value->text);
  else if (g_str_equal (name, "variables.copy-expression"))
    lw_widget_copy_text (widget, lw_variable_view_get_expression (self));
  else if (g_str_equal (name, "variables.send"))
    gtk_widget_activate_action (widget, g_variant_get_string (parameter, NULL), "s",
                                lw_variable_view_get_expression (self));
  else
    {
      lw_watches_remove (LW_WATCHES (self->tree), index);
      select_root (self, index);
    }
}

static void
clear_all (GtkWidget *widget, const char *name, GVariant *parameter)
{
  lw_watches_replace_all (LW_WATCHES (LW_VARIABLE_VIEW (widget)->tree), NULL);
}

/* Call it whenever the selection or the selected row changes: the actions rely on it. */
void
lw_variable_view_update_actions (LwVariableView *self)
{
  LwVariable *row = lw_table_get_selected (self->table);
  gboolean is_watch = row != NULL && lw_variable_view_can_edit_name (self, row);
  gboolean has_expression = lw_variable_view_get_expression (self) != NULL;
  const struct
  {
    const char *name;
    gboolean enabled;
  } actions[] = {
    { "variables.edit-name", is_watch },
    { "variables.delete", is_watch && row->role != LW_VARIABLE_NEW },
    { "variables.edit-value", row != NULL && lw_variable_view_can_edit_value (self, row) },
    { "variables.go-to-index", row != NULL && (row->is_paged || lw_variable_is_pager (row)) },
    { "variables.evaluate", row != NULL && lw_variable_awaits_consent (row) },
    { "variables.copy-value", row != NULL && row->value != NULL },
    { "variables.copy-expression", has_expression },
    { "variables.send", has_expression },
  };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i].name, actions[i].enabled);
}

void
lw_variable_view_install_actions (GtkWidgetClass *klass)
{
  static const char *const names[] = {
    "variables.edit-name", "variables.edit-value", "variables.go-to-index",
    "variables.evaluate",  "variables.copy-value", "variables.copy-expression",
    "variables.delete",
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    gtk_widget_class_install_action (klass, names[i], NULL, on_row_action);
  gtk_widget_class_install_action (klass, "variables.send", "s", on_row_action);
  gtk_widget_class_install_action (klass, "variables.clear", NULL, clear_all);
}

void
lw_variable_view_add_menu (LwVariableView *self)
{
  static const struct
  {
    const char *label; /* NULL ends a section */
    const char *action;
    gboolean for_watches_only;
  } items[] = {
    { N_ ("_Copy"), "table.copy" },
    { N_ ("Copy _Value"), "variables.copy-value" },
    { N_ ("Copy E_xpression"), "variables.copy-expression" },
    { N_ ("Copy _All"), "table.copy-all" },
    { NULL },
    { N_ ("Edit Ex_pression"), "variables.edit-name", TRUE },
    { N_ ("_Edit Value"), "variables.edit-value" },
    { N_ ("Evaluate _Once"), "variables.evaluate", TRUE },
    { N_ ("_Go to Index…"), "variables.go-to-index" },
    { NULL },
    { N_ ("Add _Watch"), "variables.send::win.watch" },
    { N_ ("Add to Wa_rp Watch"), "variables.send::win.warp-watch" },
    { N_ ("Show in Gr_id Watch"), "variables.send::win.grid-watch" },
    { N_ ("Show in _Memory"), "variables.send::win.show-in-memory" },
    { N_ ("Show in Arra_y"), "variables.send::win.array" },
    { N_ ("Mar_k in Array"), "variables.send::win.array-partition" },
    { N_ ("_Find Writer"), "variables.send::win.find-writer" },
    { N_ ("_QuickWatch…"), "variables.send::win.quick-watch-on" },
    { NULL },
    { N_ ("_Delete Watch"), "variables.delete", TRUE },
    { N_ ("C_lear All"), "variables.clear", TRUE },
    { N_ ("_Hexadecimal Display"), "win.hexadecimal" },
    { NULL },
  };
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (items); i++)
    {
      g_autoptr (GMenu) section = g_menu_new ();

      for (; items[i].label != NULL; i++)
        if (!items[i].for_watches_only || self->kind == LW_VARIABLE_VIEW_WATCHES)
          g_menu_append (section, _ (items[i].label), items[i].action);
      g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
    }
  lw_table_set_menu (self->table, G_MENU_MODEL (menu));
}
