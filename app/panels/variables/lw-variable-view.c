/* The widget, and its pointer and keyboard. */

#include "core/values/lw-watches.h"
#include "panels/base/lw-cell-editor.h"
#include "panels/variables/lw-variable-view-private.h"

#define MAX_TIP_HEIGHT 320

G_DEFINE_FINAL_TYPE (LwVariableView, lw_variable_view, GTK_TYPE_WIDGET)

/* From a @position in the tree to one in the table, which is invalid for a row that is hidden. */
static guint
to_table_position (LwVariableView *self, guint position)
{
  g_autoptr (LwVariable) wanted =
      g_list_model_get_item (lw_variable_tree_get_rows (self->tree), position);

  for (guint i = position + 1; wanted != NULL && i-- > 0;)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (G_LIST_MODEL (self->rows), i);

      if (row == wanted)
        return i;
    }
  return GTK_INVALID_LIST_POSITION;
}

void
lw_variable_view_set_filter (LwVariableView *self, GtkFilter *filter)
{
  gtk_filter_list_model_set_filter (self->rows, filter);
}

/* @position is in the tree. */
void
lw_variable_view_select (LwVariableView *self, guint position, gboolean take_focus)
{
  GtkWidget *cell;

  lw_table_select (self->table, to_table_position (self, position));
  cell = lw_table_find_cell (self->table, lw_table_get_selected (self->table), self->name_column);
  if (take_focus && cell != NULL)
    gtk_widget_grab_focus (gtk_widget_get_parent (gtk_widget_get_parent (cell)));
}

static void
on_row_wanted (LwVariableView *self, guint position)
{
  lw_variable_view_select (self, position, gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL);
}

static void
on_selected (LwVariableView *self)
{
  lw_variable_tree_set_selected (self->tree, lw_table_get_selected (self->table));
  lw_variable_view_update_actions (self);
}

/* Does what the row is there for. */
void
lw_variable_view_activate (LwVariableView *self, LwVariable *row)
{
  if (lw_variable_is_pager (row))
    lw_variable_tree_open (self->tree, row);
  else if (lw_variable_is_expandable (row))
    lw_variable_tree_set_expanded (self->tree, row, !row->is_expanded);
  else if (lw_variable_awaits_consent (row) && LW_IS_WATCHES (self->tree))
    lw_watches_evaluate_once (LW_WATCHES (self->tree), row->root);
  else if (lw_variable_view_can_edit_name (self, row))
    lw_variable_view_edit_name (self, row);
}

static void
on_released (LwVariableView *self, int n_press, double x, double y, GtkGesture *gesture)
{
  GtkColumnViewColumn *column = NULL;
  LwVariable *row = lw_table_get_row_at (self->table, x, y, &column);
  GtkWidget *target = gtk_widget_pick (GTK_WIDGET (self->table), x, y, GTK_PICK_DEFAULT);

  if (row == NULL || gtk_widget_has_css_class (target, "sign"))
    return;

  if (lw_variable_is_pager (row) && column == self->value_column &&
      self->kind != LW_VARIABLE_VIEW_TIP)
    lw_variable_view_edit_index (self, row);
  else if (lw_variable_is_pager (row) && n_press == 1)
    lw_variable_tree_open (self->tree, row);
  else if (n_press == 2 && row->role != LW_VARIABLE_NEW && column == self->value_column &&
           lw_variable_view_can_edit_value (self, row))
    lw_variable_view_edit_value (self, row);
  else if (row->role == LW_VARIABLE_NEW || (n_press == 2 && lw_variable_awaits_consent (row) &&
                                            lw_variable_view_can_edit_name (self, row)))
    lw_variable_view_edit_name (self, row);
  else
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
select_parent (LwVariableView *self, LwVariable *child)
{
  GListModel *rows = lw_variable_tree_get_rows (self->tree);
  guint position = 0;

  g_list_store_find (G_LIST_STORE (rows), child, &position);
  while (position-- > 0)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, position);

      if (row->depth < child->depth)
        {
          lw_variable_view_select (self, position, TRUE);
          return;
        }
    }
}

static gboolean
on_key (LwVariableView *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkWidget *widget = GTK_WIDGET (self);
  LwVariable *row = lw_table_get_selected (self->table);
  char typed[8] = "";

  if (row == NULL || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0 ||
      GTK_IS_POPOVER (gtk_widget_get_focus_child (GTK_WIDGET (self->table))))
    return FALSE;

  if (key == GDK_KEY_Left && !row->is_expanded)
    select_parent (self, row);
  else if (key == GDK_KEY_Right || key == GDK_KEY_Left)
    lw_variable_tree_set_expanded (self->tree, row,
                                   key == GDK_KEY_Right && lw_variable_is_expandable (row));
  else if (key == GDK_KEY_Delete || key == GDK_KEY_KP_Delete)
    gtk_widget_activate_action (widget, "variables.delete", NULL);
  else if (key == GDK_KEY_F2)
    gtk_widget_activate_action (widget,
                                lw_variable_view_can_edit_name (self, row) ? "variables.edit-name"
                                : lw_variable_view_can_edit_value (self, row)
                                    ? "variables.edit-value"
                                    : "variables.go-to-index",
                                NULL);
  else if (row->role == LW_VARIABLE_NEW && g_unichar_isgraph (gdk_keyval_to_unicode (key)))
    {
      g_unichar_to_utf8 (gdk_keyval_to_unicode (key), typed);
      lw_variable_view_edit_name (self, row);
      lw_cell_editor_type (widget, typed);
    }
  else
    return FALSE;
  return TRUE;
}

static GdkContentProvider *
on_drag_prepare (LwVariableView *self, double x, double y)
{
  const char *expression =
      lw_variable_view_get_expression_of (self, lw_table_get_row_at (self->table, x, y, NULL));

  return expression != NULL ? lw_expression_drag_new (expression, NULL) : NULL;
}

static void
add_controller (LwVariableView *self, gpointer controller, const char *signal, GCallback callback)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self->table), controller);
}

/* A scrollbar needs more height than a row or two have. */
static void
fit_to_rows (LwVariableView *self)
{
  guint n_rows = g_list_model_get_n_items (lw_variable_tree_get_rows (self->tree));
  GtkWidget *scroller = gtk_widget_get_parent (GTK_WIDGET (lw_table_get_view (self->table)));

  gtk_scrolled_window_set_policy (GTK_SCROLLED_WINDOW (scroller), GTK_POLICY_EXTERNAL,
                                  n_rows > 2 ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER);
  lw_variable_view_fit_columns (self);
}

static void
shrink_to_rows (LwVariableView *self)
{
  GtkWidget *columns = GTK_WIDGET (lw_table_get_view (self->table));

  gtk_widget_add_css_class (GTK_WIDGET (self), "code");
  gtk_widget_set_visible (gtk_widget_get_first_child (columns), FALSE); /* the headings */
  g_object_set (gtk_widget_get_parent (columns), "propagate-natural-width", TRUE,
                "propagate-natural-height", TRUE, "max-content-height", MAX_TIP_HEIGHT, NULL);
  g_signal_connect_object (self->tree, "changed", G_CALLBACK (fit_to_rows), self,
                           G_CONNECT_SWAPPED);
}

/* The view does not hold the tree: whoever shows it does. @label is the accessible name. */
LwVariableView *
lw_variable_view_new (gpointer tree, LwVariableViewKind kind, const char *label)
{
  LwVariableView *self = g_object_new (LW_TYPE_VARIABLE_VIEW, NULL);

  self->tree = g_object_ref (LW_VARIABLE_TREE (tree));
  self->kind = kind;
  self->rows = gtk_filter_list_model_new (g_object_ref (lw_variable_tree_get_rows (tree)), NULL);
  self->table = lw_table_new (G_LIST_MODEL (self->rows), label);
  lw_variable_view_add_columns (self);
  gtk_widget_set_parent (GTK_WIDGET (self->table), GTK_WIDGET (self));

  g_signal_connect_swapped (self->table, "activate", G_CALLBACK (lw_variable_view_activate), self);
  g_signal_connect_swapped (self->table, "selected", G_CALLBACK (on_selected), self);
  g_signal_connect_object (tree, "changed", G_CALLBACK (on_selected), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tree, "row-wanted", G_CALLBACK (on_row_wanted), self, G_CONNECT_SWAPPED);
  lw_variable_view_update_actions (self);
  add_controller (self, gtk_gesture_click_new (), "released", G_CALLBACK (on_released));

  if (kind == LW_VARIABLE_VIEW_TIP)
    shrink_to_rows (self);
  else
    {
      lw_variable_view_add_menu (self);
      add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
      add_controller (self, gtk_drag_source_new (), "prepare", G_CALLBACK (on_drag_prepare));
    }
  return self;
}

static void
lw_variable_view_dispose (GObject *object)
{
  LwVariableView *self = LW_VARIABLE_VIEW (object);
  GtkWidget *child;

  if (self->tree != NULL)
    g_signal_handlers_disconnect_by_data (self->tree, self);
  while ((child = gtk_widget_get_last_child (GTK_WIDGET (self))) != NULL)
    gtk_widget_unparent (child);
  g_clear_handle_id (&self->widening_source, g_source_remove);
  g_clear_object (&self->rows);
  g_clear_object (&self->edited);
  g_clear_pointer (&self->text_before_edit, g_free);
  g_clear_object (&self->tree);

  G_OBJECT_CLASS (lw_variable_view_parent_class)->dispose (object);
}

static void
lw_variable_view_class_init (LwVariableViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_variable_view_dispose;
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (klass), GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "variables");
  lw_variable_view_install_actions (GTK_WIDGET_CLASS (klass));
}

static void
lw_variable_view_init (LwVariableView *self)
{
}
