#include "panels/variables/lw-variable-view.h"

#include <glib/gi18n.h>

#include "core/values/lw-watches.h"
#include "panels/base/lw-cell-editor.h"

#define INDENT 14

struct _LwVariableView
{
  GtkWidget parent_instance;

  LwVariableTree *tree;
  LwTable *table;
  GtkColumnViewColumn *name_column;
  GtkColumnViewColumn *value_column;
  LwVariable *edited;
};

G_DEFINE_FINAL_TYPE (LwVariableView, lw_variable_view, GTK_TYPE_WIDGET)

LwTable *
lw_variable_view_get_table (LwVariableView *self)
{
  return self->table;
}

static gboolean
is_pager (LwVariable *row)
{
  return row->role == LW_VARIABLE_EARLIER || row->role == LW_VARIABLE_LATER;
}

static gboolean
is_expandable (LwVariable *row)
{
  return row->is_expanded || (row->value != NULL && row->value->has_children);
}

static char *
get_name (gpointer row, gpointer data)
{
  return g_strdup (LW_VARIABLE (row)->name);
}

static char *
get_value (gpointer item, gpointer data)
{
  LwVariable *row = item;

  return g_strdup (row->value != NULL ? row->value->text : "");
}

static char *
get_type (gpointer item, gpointer data)
{
  LwVariable *row = item;

  return g_strdup (row->value != NULL ? row->value->type : "");
}

static void
on_expander_pressed (GtkGesture *gesture, int n_press, double x, double y, LwVariableView *self)
{
  LwVariable *row =
      lw_table_cell_get_row (gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (gesture)));

  if (row != NULL && is_expandable (row))
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      lw_variable_tree_set_expanded (self->tree, row, !row->is_expanded);
    }
}

static GtkWidget *
create_name (gpointer self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *expander = g_object_new (GTK_TYPE_INSCRIPTION, "min-chars", 0, "nat-chars", 0,
                                      "width-request", INDENT, NULL);
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect (click, "pressed", G_CALLBACK (on_expander_pressed), self);
  gtk_widget_add_controller (expander, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_css_class (expander, "dim");
  gtk_box_append (GTK_BOX (box), expander);
  gtk_box_append (GTK_BOX (box), lw_cell_new ());
  gtk_widget_add_css_class (box, "code");
  return box;
}

static void
update_name (GtkWidget *cell, gpointer item, gpointer data)
{
  LwVariable *row = item;
  GtkWidget *expander = gtk_widget_get_first_child (cell);
  GtkWidget *name = gtk_widget_get_last_child (cell);
  g_autofree char *marked =
      row->is_shadowed ? g_strdup_printf (_ ("%s (shadowed)"), row->name) : NULL;

  gtk_widget_set_margin_start (expander, (int) MIN (row->depth, 40) * INDENT);
  lw_cell_set_text (expander, !is_expandable (row) ? "" : row->is_expanded ? "▾" : "▸");
  lw_cell_set_text (name, row->role == LW_VARIABLE_NEW ? _ ("Add a watch")
                          : marked != NULL             ? marked
                                                       : row->name);
  lw_widget_toggle_class (name, "failure", row->role != LW_VARIABLE_VALUE || row->is_shadowed);
}

static void
update_value (GtkWidget *cell, gpointer item, gpointer data)
{
  LwVariable *row = item;
  const LwValue *value = row->value;

  if (is_pager (row))
    lw_cell_set_text (cell, _ ("Go to index…"));
  lw_widget_toggle_class (cell, "code", TRUE);
  lw_widget_toggle_class (cell, "changed", value != NULL && row->has_changed);
  lw_widget_toggle_class (cell, "failure", value == NULL || value->error != NULL);
}

static GtkWidget *
create_type (gpointer data)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  GtkWidget *type = lw_cell_new ();
  GtkWidget *badge = gtk_label_new (NULL);

  gtk_widget_set_css_classes (type, (const char *[]){ "code", "dim", NULL });
  gtk_widget_add_css_class (badge, "badge");
  gtk_box_append (GTK_BOX (box), type);
  gtk_box_append (GTK_BOX (box), badge);
  return box;
}

static void
update_type (GtkWidget *cell, gpointer item, gpointer data)
{
  const LwValue *value = LW_VARIABLE (item)->value;
  GtkWidget *badge = gtk_widget_get_last_child (cell);
  LwSpace space = value != NULL ? value->space : LW_SPACE_NONE;
  const char *text = space == LW_SPACE_PARAMETER ? "param" : lw_space_get_name (space);

  lw_cell_set_text (gtk_widget_get_first_child (cell), value != NULL ? value->type : "");
  if (!g_str_equal (text, gtk_label_get_text (GTK_LABEL (badge))))
    gtk_label_set_text (GTK_LABEL (badge), text);
  gtk_widget_set_visible (badge, *text != '\0');
}

static void
on_name_edited (const char *text, gpointer data)
{
  LwVariableView *self = data;

  lw_watches_set (LW_WATCHES (self->tree), self->edited->root, text);
}

static void
on_value_edited (const char *text, gpointer data)
{
  LwVariableView *self = data;
  guint64 index;

  if (!is_pager (self->edited))
    lw_variable_tree_assign (self->tree, self->edited, text);
  else if (g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT64, &index, NULL))
    lw_variable_tree_show_page (self->tree, self->edited, index);
  else
    lw_session_report_problem (lw_model_get_session (self->tree), _ ("“%s” is not an index."),
                               text);
}

static void
edit (LwVariableView *self,
      LwVariable *row,
      GtkColumnViewColumn *column,
      const char *text,
      LwEditedFunc func)
{
  GtkWidget *cell = lw_table_find_cell (self->table, row, column);

  g_set_object (&self->edited, row);
  if (cell != NULL)
    lw_cell_editor_open (GTK_WIDGET (self), cell, text, func, self);
}

static gboolean
can_edit_name (LwVariableView *self, LwVariable *row)
{
  return LW_IS_WATCHES (self->tree) && row->depth == 0;
}

static void
edit_value (LwVariableView *self, LwVariable *row)
{
  LwView *view = lw_session_get_view (lw_model_get_session (self->tree));

  if (is_pager (row))
    edit (self, row, self->value_column, "", on_value_edited);
  else if (view == NULL || row->value == NULL || row->value->error != NULL)
    return;
  else if (!LW_IS_WATCHES (self->tree) && view->context.focus.on_device)
    lw_session_report_problem (
        lw_model_get_session (self->tree),
        _ ("Locals changes host variables only. To change “%s”, add it to Watch."), row->name);
  else
    edit (self, row, self->value_column, row->value->text, on_value_edited);
}

static void
edit_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LwVariableView *self = LW_VARIABLE_VIEW (widget);
  LwVariable *row = lw_table_get_selected (self->table);

  if (row != NULL && g_str_equal (name, "variables.edit") && can_edit_name (self, row))
    edit (self, row, self->name_column, row->name, on_name_edited);
  else if (row != NULL)
    edit_value (self, row);
}

static void
copy_value_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LwVariable *row = lw_table_get_selected (LW_VARIABLE_VIEW (widget)->table);

  if (row != NULL && row->value != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), row->value->text);
}

static void
on_activate (LwVariableView *self, LwVariable *row)
{
  if (is_pager (row))
    lw_variable_tree_show_page (self->tree, row, row->page_start);
  else if (is_expandable (row))
    lw_variable_tree_set_expanded (self->tree, row, !row->is_expanded);
  else if (can_edit_name (self, row))
    edit (self, row, self->name_column, row->name, on_name_edited);
}

static void
on_released (LwVariableView *self, int n_press, double x, double y, GtkGesture *gesture)
{
  GtkColumnViewColumn *column = NULL;
  LwVariable *row = lw_table_get_row_at (self->table, x, y, &column);

  if (row == NULL)
    return;
  if (row->role == LW_VARIABLE_NEW)
    edit (self, row, self->name_column, "", on_name_edited);
  else if (column == self->value_column &&
           (is_pager (row) ||
            (n_press == 2 && row->value != NULL && row->value->kind <= LW_VALUE_POINTER)))
    edit_value (self, row);
  else
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static gboolean
on_key (LwVariableView *self, guint key, guint code, GdkModifierType modifiers)
{
  LwVariable *row = lw_table_get_selected (self->table);
  char typed[8] = "";

  if (row == NULL || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0)
    return FALSE;

  if (key == GDK_KEY_Right || key == GDK_KEY_Left)
    lw_variable_tree_set_expanded (self->tree, row, key == GDK_KEY_Right && is_expandable (row));
  else if (row->role == LW_VARIABLE_NEW && g_unichar_isgraph (gdk_keyval_to_unicode (key)))
    {
      g_unichar_to_utf8 (gdk_keyval_to_unicode (key), typed);
      edit (self, row, self->name_column, NULL, on_name_edited);
      lw_cell_editor_type (GTK_WIDGET (self), typed);
    }
  else
    return FALSE;
  return TRUE;
}

static GdkContentProvider *
on_drag_prepare (LwVariableView *self, double x, double y)
{
  LwVariable *row = lw_table_get_row_at (self->table, x, y, NULL);

  if (row == NULL || row->value == NULL || row->value->source == NULL)
    return NULL;
  return lw_expression_drag_new (can_edit_name (self, row) ? row->name : row->value->source, NULL);
}

static gboolean
on_query_tooltip (LwVariableView *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  GtkColumnViewColumn *column = self->value_column;
  LwVariable *row = keyboard ? lw_table_get_selected (self->table)
                             : lw_table_get_row_at (self->table, x, y, &column);

  if (row == NULL || row->value == NULL)
    return FALSE;

  if (column == self->name_column)
    gtk_tooltip_set_text (tooltip, row->is_shadowed
                                       ? _ ("An inner variable of the same name hides this one.")
                                       : row->name);
  else if (column == self->value_column)
    gtk_tooltip_set_text (tooltip, row->value->error != NULL ? row->value->error->message
                                                             : row->value->text);
  else
    gtk_tooltip_set_text (tooltip, row->value->type);
  return TRUE;
}

void
lw_variable_view_describe (LwVariableView *self, JsonBuilder *builder)
{
  GListModel *rows = lw_variable_tree_get_rows (self->tree);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, i);
      const LwValue *value = row->value;

      if (row->role == LW_VARIABLE_NEW)
        continue;
      json_builder_begin_object (builder);
      lw_json_add_string (builder, "name", row->name);
      lw_json_add_string (builder, "value", value != NULL ? value->text : "");
      lw_json_add_string (builder, "type", value != NULL ? value->type : "");
      lw_json_add_int (builder, "depth", row->depth);
      lw_json_add_string (
          builder, "space",
          value != NULL && value->space != LW_SPACE_NONE ? lw_space_get_name (value->space) : NULL);
      lw_json_add_string (builder, "error",
                          value != NULL && value->error != NULL ? value->error->message : NULL);
      lw_json_add_boolean (builder, "changed", value != NULL && row->has_changed);
      lw_json_add_boolean (builder, "shadowed", row->is_shadowed);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
add_controller (LwVariableView *self, gpointer controller, const char *signal, GCallback callback)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self->table), controller);
}

/* The view does not hold the tree: whoever shows it does. */
LwVariableView *
lw_variable_view_new (LwVariableTree *tree, const char *label)
{
  static const LwColumn columns[] = {
    { N_ ("Name"), 120, FALSE, get_name, create_name, update_name },
    { N_ ("Value"), 120, TRUE, get_value, NULL, update_value },
    { N_ ("Type"), 150, FALSE, get_type, create_type, update_type },
  };
  LwVariableView *self = g_object_new (LW_TYPE_VARIABLE_VIEW, "has-tooltip", TRUE, NULL);

  self->tree = g_object_ref (tree);
  self->table = lw_table_new (lw_variable_tree_get_rows (tree), label);
  self->name_column = lw_table_add_column (self->table, &columns[0], self);
  self->value_column = lw_table_add_column (self->table, &columns[1], self);
  lw_table_add_column (self->table, &columns[2], self);
  gtk_widget_set_parent (GTK_WIDGET (self->table), GTK_WIDGET (self));

  g_signal_connect_swapped (self->table, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  add_controller (self, gtk_gesture_click_new (), "released", G_CALLBACK (on_released));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
  add_controller (self, gtk_drag_source_new (), "prepare", G_CALLBACK (on_drag_prepare));
  return self;
}

static void
lw_variable_view_dispose (GObject *object)
{
  LwVariableView *self = LW_VARIABLE_VIEW (object);
  GtkWidget *child;

  while ((child = gtk_widget_get_last_child (GTK_WIDGET (self))) != NULL)
    gtk_widget_unparent (child);
  g_clear_object (&self->edited);
  g_clear_object (&self->tree);

  G_OBJECT_CLASS (lw_variable_view_parent_class)->dispose (object);
}

static void
lw_variable_view_class_init (LwVariableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_variable_view_dispose;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_install_action (widget_class, "variables.edit", NULL, edit_action);
  gtk_widget_class_install_action (widget_class, "variables.edit-value", NULL, edit_action);
  gtk_widget_class_install_action (widget_class, "variables.copy-value", NULL, copy_value_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F2, 0, "variables.edit", NULL);
}

static void
lw_variable_view_init (LwVariableView *self)
{
}
