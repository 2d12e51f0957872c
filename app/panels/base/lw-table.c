#include "panels/base/lw-table.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "panels/base/lw-widget.h"

/* What is attached to a GtkColumnViewColumn, and what its cells point back to. */
typedef struct
{
  LwColumn spec;
  gpointer data;
  GtkColumnViewColumn *column;
} Column;

struct _LwTable
{
  GtkWidget parent_instance;

  GtkColumnView *view;
  GtkSingleSelection *selection;
  GMenuModel *menu;
};

enum
{
  ACTIVATE,
  SELECTED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwTable, lw_table, GTK_TYPE_WIDGET)

/* Unlike a label, it never asks for a new layout when its text changes. */
GtkWidget *
lw_cell_new (void)
{
  return g_object_new (GTK_TYPE_INSCRIPTION, "text-overflow",
                       GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, "min-chars", 1, "nat-chars", 1,
                       "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
}

void
lw_cell_set_text (GtkWidget *cell, const char *text)
{
  gtk_inscription_set_text (GTK_INSCRIPTION (cell), text);
}

/* The "update" of a column of files and lines. A long name loses its middle, and never its line. */
void
lw_cell_update_place (GtkWidget *cell, gpointer row, gpointer data)
{
  gtk_inscription_set_text_overflow (GTK_INSCRIPTION (cell),
                                     GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE);
  lw_widget_set_tooltip (cell, gtk_inscription_get_text (GTK_INSCRIPTION (cell)));
}

/* The "update" of a column that points at the current row. */
void
lw_cell_update_marker (GtkWidget *cell, gpointer row, gpointer data)
{
  lw_widget_toggle_class (cell, "current", TRUE);
}

/* For a widget in a cell, or the cell itself. */
gpointer
lw_table_cell_get_row (GtkWidget *cell)
{
  while (cell != NULL && g_object_get_data (G_OBJECT (cell), "lw-column") == NULL)
    cell = gtk_widget_get_parent (cell);
  return cell != NULL ? g_object_get_data (G_OBJECT (cell), "lw-row") : NULL;
}

static void
update_cell (GtkWidget *cell, gpointer row)
{
  const Column *column = g_object_get_data (G_OBJECT (cell), "lw-column");

  if (column->spec.create == NULL)
    {
      g_autofree char *text = column->spec.get_text (row, column->data);

      lw_cell_set_text (cell, text);
    }
  if (column->spec.update != NULL)
    column->spec.update (cell, row, column->data);
}

static void
set_up_cell (Column *column, GtkListItem *item)
{
  GtkWidget *cell =
      column->spec.create != NULL ? column->spec.create (column->data) : lw_cell_new ();

  g_object_set_data (G_OBJECT (cell), "lw-column", column);
  gtk_list_item_set_child (item, cell);
}

static void
bind_cell (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item);
  gpointer row = gtk_list_item_get_item (item);

  g_object_set_data (G_OBJECT (cell), "lw-row", row);
  g_signal_connect_object (row, "changed", G_CALLBACK (update_cell), cell, G_CONNECT_SWAPPED);
  update_cell (cell, row);
}

static void
unbind_cell (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item);

  g_signal_handlers_disconnect_by_func (gtk_list_item_get_item (item), update_cell, cell);
  g_object_set_data (G_OBJECT (cell), "lw-row", NULL);
}

/* Appends a column, which the view owns. @spec is copied. */
GtkColumnViewColumn *
lw_table_add_column (LwTable *self, const LwColumn *spec, gpointer data)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  Column *column = g_new (Column, 1);

  *column =
      (Column){ *spec, data,
                gtk_column_view_column_new (*spec->title != '\0' ? _ (spec->title) : "", factory) };
  g_object_set_data_full (G_OBJECT (column->column), "lw-column", column, g_free);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (set_up_cell), column);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_cell), NULL);
  g_signal_connect (factory, "unbind", G_CALLBACK (unbind_cell), NULL);

  g_object_set (column->column, "fixed-width", spec->width, "expand", spec->expand, "resizable",
                *spec->title != '\0', NULL);
  gtk_column_view_append_column (self->view, column->column);
  g_object_unref (column->column);
  return column->column;
}

GtkColumnView *
lw_table_get_view (LwTable *self)
{
  return self->view;
}

/* NULL if there is none. */
gpointer
lw_table_get_selected (LwTable *self)
{
  return gtk_single_selection_get_selected_item (self->selection);
}

static GtkWidget *
get_list (LwTable *self)
{
  return gtk_widget_get_last_child (GTK_WIDGET (self->view));
}

/* Also scrolls to the row. */
void
lw_table_select (LwTable *self, guint position)
{
  gtk_single_selection_set_selected (self->selection, position);
  if (position < g_list_model_get_n_items (G_LIST_MODEL (self->selection)))
    gtk_widget_activate_action (get_list (self), "list.scroll-to-item", "u", position);
}

/* The row and, optionally, the column at a point of the table. NULL if there is none. */
gpointer
lw_table_get_row_at (LwTable *self, double x, double y, GtkColumnViewColumn **column)
{
  for (GtkWidget *widget = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
       widget != NULL && widget != GTK_WIDGET (self); widget = gtk_widget_get_parent (widget))
    {
      GtkWidget *cell = gtk_widget_get_first_child (widget);
      const Column *found = cell != NULL ? g_object_get_data (G_OBJECT (cell), "lw-column") : NULL;

      if (found != NULL)
        {
          if (column != NULL)
            *column = found->column;
          return lw_table_cell_get_row (cell);
        }
    }
  return NULL;
}

static GtkWidget *
find_cell (GtkWidget *widget, gpointer row, GtkColumnViewColumn *column)
{
  const Column *own = g_object_get_data (G_OBJECT (widget), "lw-column");
  GtkWidget *found = NULL;

  if (own != NULL)
    return own->column == column && lw_table_cell_get_row (widget) == row ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_cell (child, row, column);
  return found;
}

/* NULL if the row is far from the screen. */
GtkWidget *
lw_table_find_cell (LwTable *self, gpointer row, GtkColumnViewColumn *column)
{
  return find_cell (get_list (self), row, column);
}

/* Appends the visible cells of @row for a spreadsheet, or the headings if it is NULL. */
void
lw_table_append_line (LwTable *self, GString *text, gpointer row)
{
  GListModel *columns = gtk_column_view_get_columns (self->view);
  const char *separator = "";

  for (guint i = 0; i < g_list_model_get_n_items (columns); i++)
    {
      g_autoptr (GtkColumnViewColumn) view_column = g_list_model_get_item (columns, i);
      const Column *column = g_object_get_data (G_OBJECT (view_column), "lw-column");
      g_autofree char *cell = NULL;

      if (column->spec.get_text == NULL || *column->spec.title == '\0' ||
          !gtk_column_view_column_get_visible (view_column))
        continue;
      cell = row != NULL ? column->spec.get_text (row, column->data)
                         : g_strdup (gtk_column_view_column_get_title (view_column));
      g_string_append (text, separator);
      lw_text_append_cell (text, cell != NULL ? cell : "");
      separator = "\t";
    }
  g_string_append_c (text, '\n');
}

/* The visible columns of all rows, with headings, for a spreadsheet. */
static char *
lw_table_to_text (LwTable *self)
{
  GString *text = g_string_new (NULL);

  lw_table_append_line (self, text, NULL);
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->selection)); i++)
    {
      g_autoptr (GObject) row = g_list_model_get_item (G_LIST_MODEL (self->selection), i);

      lw_table_append_line (self, text, row);
    }
  return g_string_free (text, FALSE);
}

static void
copy_selected (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LwTable *self = LW_TABLE (widget);
  g_autoptr (GString) text = g_string_new (NULL);

  if (lw_table_get_selected (self) == NULL)
    return;
  lw_table_append_line (self, text, lw_table_get_selected (self));
  lw_widget_copy_text (widget, text->str);
}

static void
copy_all (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autofree char *text = lw_table_to_text (LW_TABLE (widget));

  lw_widget_copy_text (widget, text);
}

static gboolean
drop_menu (gpointer popover)
{
  if (gtk_widget_get_parent (popover) != NULL)
    gtk_widget_unparent (popover);
  return G_SOURCE_REMOVE;
}

/* A menu closes before its item is activated, and the item needs the parent to find its action. */
static void
on_menu_closed (GtkWidget *popover)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, drop_menu, g_object_ref (popover), g_object_unref);
}

/* @parent needs a layout manager, and must unparent all its children when disposed. */
GtkWidget *
lw_context_menu_show (GtkWidget *parent, GMenuModel *menu, double x, double y)
{
  GtkWidget *popover = gtk_popover_menu_new_from_model_full (menu, GTK_POPOVER_MENU_NESTED);

  g_object_set (popover, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
  gtk_widget_set_parent (popover, parent);
  gtk_popover_set_pointing_to (GTK_POPOVER (popover), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  g_signal_connect (popover, "closed", G_CALLBACK (on_menu_closed), NULL);
  gtk_popover_popup (GTK_POPOVER (popover));
  return popover;
}

/* Opened by right click, which first selects the row, and by the Menu key. */
void
lw_table_set_menu (LwTable *self, GMenuModel *menu)
{
  g_set_object (&self->menu, menu);
}

static void
show_menu (GtkWidget *widget, const char *name, GVariant *parameter)
{
  if (LW_TABLE (widget)->menu != NULL)
    lw_context_menu_show (widget, LW_TABLE (widget)->menu, 40, 40);
}

static void
on_right_click (LwTable *self, int n_press, double x, double y, GtkGesture *gesture)
{
  gpointer row = lw_table_get_row_at (self, x, y, NULL);
  GListModel *rows = G_LIST_MODEL (self->selection);
  GtkWidget *target = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);

  /* Headings have menus of their own. */
  if (self->menu == NULL ||
      (target != NULL &&
       gtk_widget_is_ancestor (target, gtk_widget_get_first_child (GTK_WIDGET (self->view)))))
    return;

  for (guint i = 0; row != NULL && i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (rows, i);

      if (item == row)
        gtk_single_selection_set_selected (self->selection, i);
    }

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  lw_context_menu_show (GTK_WIDGET (self), self->menu, x, y);
}

static void
on_activate (LwTable *self, guint position)
{
  g_autoptr (GObject) row = g_list_model_get_item (G_LIST_MODEL (self->selection), position);

  g_signal_emit (self, signals[ACTIVATE], 0, row);
}

static void
on_selected (LwTable *self)
{
  g_signal_emit (self, signals[SELECTED], 0);
}

/* @label is the accessible name. */
LwTable *
lw_table_new (GListModel *rows, const char *label)
{
  LwTable *self = g_object_new (LW_TYPE_TABLE, NULL);

  gtk_single_selection_set_model (self->selection, rows);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  return self;
}

static void
lw_table_dispose (GObject *object)
{
  LwTable *self = LW_TABLE (object);

  if (self->selection != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->selection, self);
      gtk_single_selection_set_model (g_steal_pointer (&self->selection), NULL);
    }
  lw_widget_unparent_children (self);
  g_clear_object (&self->menu);

  G_OBJECT_CLASS (lw_table_parent_class)->dispose (object);
}

/* The keys work on the selected row, so there has to be one when the keyboard comes in. */
static gboolean
lw_table_focus (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean was_outside = gtk_widget_get_focus_child (widget) == NULL;

  if (!GTK_WIDGET_CLASS (lw_table_parent_class)->focus (widget, direction))
    return FALSE;
  if (was_outside && lw_table_get_selected (LW_TABLE (widget)) == NULL)
    gtk_widget_activate_action (gtk_root_get_focus (gtk_widget_get_root (widget)),
                                "listitem.select", "(bb)", FALSE, FALSE);
  return TRUE;
}

static void
lw_table_class_init (LwTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_table_dispose;
  widget_class->focus = lw_table_focus;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_css_name (widget_class, "table");

  gtk_widget_class_install_action (widget_class, "table.copy", NULL, copy_selected);
  gtk_widget_class_install_action (widget_class, "table.copy-all", NULL, copy_all);
  gtk_widget_class_install_action (widget_class, "table.menu", NULL, show_menu);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "table.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "table.menu",
                                       NULL);

  signals[ACTIVATE] = g_signal_new ("activate", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 1, LW_TYPE_ROW);
  signals[SELECTED] = g_signal_new ("selected", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_table_init (LwTable *self)
{
  GtkGesture *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);

  self->selection =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  self->view = GTK_COLUMN_VIEW (gtk_column_view_new (GTK_SELECTION_MODEL (self->selection)));
  gtk_column_view_set_reorderable (self->view, FALSE);
  /* In less room than its header takes, the view would give its rows a negative height. */
  gtk_widget_set_parent (
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "min-content-height", 40, NULL),
      GTK_WIDGET (self));

  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect_swapped (self->selection, "notify::selected-item", G_CALLBACK (on_selected),
                            self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_right_click), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}
