#include "panels/base/lw-long-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "panels/base/lw-widget.h"

#define ROWS_PER_NOTCH 3

#define LW_TYPE_PROXY_ROW (lw_proxy_row_get_type ())
G_DECLARE_FINAL_TYPE (LwProxyRow, lw_proxy_row, LW, PROXY_ROW, LwRow)

struct _LwProxyRow
{
  LwRow parent_instance;

  int offset; /* from the top of the screen */
};

struct _LwLongTable
{
  GtkWidget parent_instance;

  LwTable *table;
  GtkWidget *scrollbar;
  GtkAdjustment *adjustment; /* counts rows */
  GListStore *proxies;
  LwLongTableState state;
  guint capacity;
  int row_height;
  gboolean syncing;
  guint resize_source;
};

enum
{
  ACTIVATE,
  MOVED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwProxyRow, lw_proxy_row, LW_TYPE_ROW)
G_DEFINE_FINAL_TYPE (LwLongTable, lw_long_table, GTK_TYPE_WIDGET)

static void
lw_proxy_row_class_init (LwProxyRowClass *klass)
{
}

static void
lw_proxy_row_init (LwProxyRow *self)
{
}

static GtkWidget *
get_list (LwLongTable *self)
{
  return gtk_widget_get_last_child (GTK_WIDGET (lw_table_get_view (self->table)));
}

static void
sync_proxies (LwLongTable *self)
{
  guint count = MIN (self->capacity, self->state.length);
  guint selected = (guint) self->state.selected - self->state.top;
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < count; i++)
    {
      LwProxyRow *row = g_list_model_get_item (G_LIST_MODEL (self->proxies), i);

      if (row == NULL)
        row = g_object_new (LW_TYPE_PROXY_ROW, NULL);
      row->offset = (int) i;
      lw_row_changed (row);
      g_ptr_array_add (rows, row);
    }

  lw_row_store_assign (self->proxies, rows);
  lw_table_select (self->table, selected < count ? selected : GTK_INVALID_LIST_POSITION);
}

/* Also redraws the rows. What does not fit the length is corrected. */
void
lw_long_table_set_state (LwLongTable *self, LwLongTableState state)
{
  state.top = MIN (state.top, state.length - MIN (state.length, self->capacity));
  if (state.selected >= (int) state.length)
    state.selected = -1;
  self->state = state;

  self->syncing = TRUE;
  gtk_adjustment_configure (self->adjustment,
                            (guint) gtk_adjustment_get_value (self->adjustment) == state.top
                                ? gtk_adjustment_get_value (self->adjustment)
                                : state.top,
                            0, state.length, 1, self->capacity, MIN (self->capacity, state.length));
  gtk_widget_set_visible (self->scrollbar, state.length > self->capacity);
  sync_proxies (self);
  self->syncing = FALSE;
}

LwLongTableState
lw_long_table_get_state (LwLongTable *self)
{
  return self->state;
}

/* How many rows fit on screen. */
guint
lw_long_table_get_capacity (LwLongTable *self)
{
  return self->capacity;
}

/* For adding columns, whose functions are given proxy rows. */
LwTable *
lw_long_table_get_table (LwLongTable *self)
{
  return self->table;
}

guint
lw_long_table_get_position (LwLongTable *self, gpointer proxy)
{
  return (guint) ((int) self->state.top + LW_PROXY_ROW (proxy)->offset);
}

static void
move (LwLongTable *self, guint top)
{
  lw_long_table_set_state (self,
                           (LwLongTableState){ self->state.length, top, self->state.selected });
  g_signal_emit (self, signals[MOVED], 0);
}

void
lw_long_table_scroll_to (LwLongTable *self, guint position)
{
  move (self, CLAMP (self->state.top, position - MIN (position, self->capacity - 1), position));
}

static void
on_scrolled (LwLongTable *self)
{
  guint top = (guint) gtk_adjustment_get_value (self->adjustment);

  if (!self->syncing && top != self->state.top)
    move (self, top);
}

/* Sideways scrolling is left to the table. */
static gboolean
on_wheel (LwLongTable *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  gboolean in_notches = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;

  if (fabs (dy) <= fabs (dx) ||
      (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller)) &
       GDK_SHIFT_MASK))
    return GDK_EVENT_PROPAGATE;

  gtk_adjustment_set_value (self->adjustment,
                            gtk_adjustment_get_value (self->adjustment) +
                                (in_notches ? dy * ROWS_PER_NOTCH : dy / self->row_height));
  return GDK_EVENT_STOP;
}

/* So that a screen reader follows the selection. */
static void
focus_selected_row (LwLongTable *self)
{
  GtkWidget *row = gtk_widget_get_first_child (get_list (self));

  for (guint i = self->state.top; row != NULL && (int) i < self->state.selected; i++)
    row = gtk_widget_get_next_sibling (row);
  if (row != NULL)
    gtk_widget_grab_focus (row);
}

static gboolean
on_key (LwLongTable *self, guint key, guint code, GdkModifierType modifiers)
{
  int position = self->state.selected >= 0 ? self->state.selected : (int) self->state.top;
  int last = (int) self->state.length - 1;

  if (last < 0 || !(gtk_widget_get_state_flags (get_list (self)) & GTK_STATE_FLAG_FOCUS_WITHIN))
    return GDK_EVENT_PROPAGATE;

  if (modifiers & GDK_CONTROL_MASK && gdk_keyval_to_lower (key) == GDK_KEY_c)
    return gtk_widget_activate_action (GTK_WIDGET (self), "rows.copy", NULL);
  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    position += self->state.selected < 0 ? 0 : key == GDK_KEY_Up ? -1 : 1;
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    position += (int) self->capacity * (key == GDK_KEY_Page_Up ? -1 : 1);
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    position = key == GDK_KEY_Home ? 0 : last;
  else if (key != GDK_KEY_Return && key != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;

  self->state.selected = CLAMP (position, 0, last);
  lw_long_table_scroll_to (self, (guint) self->state.selected);
  focus_selected_row (self);
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    g_signal_emit (self, signals[ACTIVATE], 0);
  return GDK_EVENT_STOP;
}

static void
on_selected (LwLongTable *self)
{
  gpointer row = lw_table_get_selected (self->table);

  if (self->syncing)
    return;
  self->state.selected = row != NULL ? (int) lw_long_table_get_position (self, row) : -1;
  g_signal_emit (self, signals[MOVED], 0);
}

static void
on_activate (LwLongTable *self, gpointer row)
{
  self->state.selected = (int) lw_long_table_get_position (self, row);
  g_signal_emit (self, signals[ACTIVATE], 0);
}

static void
copy_rows (LwLongTable *self, gboolean with_headings, guint first, guint count)
{
  g_autoptr (LwProxyRow) row = g_object_new (LW_TYPE_PROXY_ROW, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  if (with_headings)
    lw_table_append_line (self->table, text, NULL);
  for (guint i = first; i < first + count; i++)
    {
      row->offset = (int) i - (int) self->state.top;
      lw_table_append_line (self->table, text, row);
    }
  lw_widget_copy_text (self, text->str);
}

static void
copy_selected (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LwLongTable *self = LW_LONG_TABLE (widget);

  if (self->state.selected >= 0)
    copy_rows (self, FALSE, (guint) self->state.selected, 1);
}

static void
copy_all (GtkWidget *widget, const char *name, GVariant *parameter)
{
  copy_rows (LW_LONG_TABLE (widget), TRUE, 0, LW_LONG_TABLE (widget)->state.length);
}

/* The inner table's own actions know only the rows on screen. */
void
lw_long_table_add_copy_items (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append (section, _ ("_Copy"), "rows.copy");
  g_menu_append (section, _ ("Copy _All"), "rows.copy-all");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static gboolean
resize (gpointer data)
{
  LwLongTable *self = data;
  GtkWidget *row = gtk_widget_get_first_child (get_list (self));
  graphene_rect_t bounds;
  guint capacity;

  self->resize_source = 0;
  if (row != NULL && gtk_widget_compute_bounds (row, row, &bounds) && bounds.size.height >= 1)
    self->row_height = (int) bounds.size.height;
  capacity = (guint) MAX (gtk_widget_get_height (get_list (self)) / self->row_height, 1);

  if (capacity != self->capacity)
    {
      self->capacity = capacity;
      move (self, self->state.top);
    }
  return G_SOURCE_REMOVE;
}

/* This is during layout, when rows must not come or go. */
static void
on_list_resized (LwLongTable *self)
{
  if (self->resize_source == 0)
    self->resize_source = g_idle_add_full (G_PRIORITY_DEFAULT, resize, self, NULL);
}

/* @label is the accessible name. */
LwLongTable *
lw_long_table_new (const char *label)
{
  LwLongTable *self = g_object_new (LW_TYPE_LONG_TABLE, NULL);
  GtkColumnView *view;

  self->table = lw_table_new (G_LIST_MODEL (self->proxies), label);
  view = lw_table_get_view (self->table);
  g_object_set (gtk_widget_get_parent (GTK_WIDGET (view)), "vscrollbar-policy", GTK_POLICY_EXTERNAL,
                NULL);
  gtk_widget_set_hexpand (GTK_WIDGET (self->table), TRUE);
  gtk_widget_insert_before (GTK_WIDGET (self->table), GTK_WIDGET (self), self->scrollbar);

  g_signal_connect_swapped (self->table, "selected", G_CALLBACK (on_selected), self);
  g_signal_connect_swapped (self->table, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view)), "changed",
                           G_CALLBACK (on_list_resized), self, G_CONNECT_SWAPPED);
  return self;
}

static void
lw_long_table_dispose (GObject *object)
{
  LwLongTable *self = LW_LONG_TABLE (object);

  self->syncing = TRUE;
  if (self->table != NULL)
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->table)));
  g_clear_pointer (&self->scrollbar, gtk_widget_unparent);
  g_clear_object (&self->proxies);
  g_clear_handle_id (&self->resize_source, g_source_remove);

  G_OBJECT_CLASS (lw_long_table_parent_class)->dispose (object);
}

static void
lw_long_table_class_init (LwLongTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_long_table_dispose;
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (klass), GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "rows.copy", NULL, copy_selected);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "rows.copy-all", NULL, copy_all);

  signals[ACTIVATE] = g_signal_new ("activate", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[MOVED] = g_signal_new ("moved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_long_table_init (LwLongTable *self)
{
  GtkEventController *wheel =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->proxies = g_list_store_new (LW_TYPE_PROXY_ROW);
  self->state.selected = -1;
  /* Guesses, until the first layout. */
  self->capacity = 8;
  self->row_height = 18;

  self->adjustment = gtk_adjustment_new (0, 0, 0, 1, 1, 0);
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, self->adjustment);
  gtk_widget_set_visible (self->scrollbar, FALSE);
  gtk_widget_set_parent (self->scrollbar, GTK_WIDGET (self));
  g_signal_connect_swapped (self->adjustment, "value-changed", G_CALLBACK (on_scrolled), self);

  g_signal_connect_swapped (wheel, "scroll", G_CALLBACK (on_wheel), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_event_controller_set_propagation_phase (wheel, GTK_PHASE_CAPTURE);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self), wheel);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
