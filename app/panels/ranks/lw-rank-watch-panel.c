#include "panels/ranks/lw-rank-watch-panel.h"

#include <glib/gi18n.h>

#include "core/live-ranks/lw-rank-watch.h"
#include "panels/base/lw-long-table.h"

#define MIN_COLUMN_CHARS 10
#define MAX_COLUMN_CHARS 36
#define CHAR_WIDTH 8
#define NOT_EDITING G_MAXUINT

typedef struct
{
  LwRankWatchPanel *panel;
  guint index;
  GtkColumnViewColumn *view;
} Column;

struct _LwRankWatchPanel
{
  LwPanel parent_instance;

  LwRankWatch *watch;
  LwLongTable *list;
  GtkEntry *entry;
  GtkToggleButton *outliers_only;
  GtkColumnViewColumn *place_column;
  GPtrArray *columns; /* those past the model's last are hidden */
  GArray *shown;      /* the indexes of the rows that pass the filter */
  guint edited;       /* the column whose expression is in the entry */
};

G_DEFINE_FINAL_TYPE (LwRankWatchPanel, lw_rank_watch_panel, LW_TYPE_PANEL)

/* NULL past the end, where the table may still have rows while it is being shortened. */
static const LwRankRow *
get_row_at (LwRankWatchPanel *self, guint position)
{
  return position < self->shown->len
             ? lw_rank_watch_get_row (self->watch, g_array_index (self->shown, guint, position))
             : NULL;
}

static const LwRankRow *
get_row (LwRankWatchPanel *self, gpointer proxy)
{
  return get_row_at (self, lw_long_table_get_position (self->list, proxy));
}

static char *
get_marker (gpointer proxy, gpointer self)
{
  const LwRankRow *row = get_row (self, proxy);

  return g_strdup (row != NULL && row->is_current ? "▶" : "");
}

static char *
get_rank (gpointer proxy, gpointer self)
{
  const LwRankRow *row = get_row (self, proxy);

  return row != NULL ? g_strdup_printf ("%u", row->rank) : NULL;
}

static char *
get_place (gpointer proxy, gpointer self)
{
  const LwRankRow *row = get_row (self, proxy);

  return row != NULL ? g_strdup (row->place) : NULL;
}

static void
update_place (GtkWidget *cell, gpointer proxy, gpointer self)
{
  lw_widget_set_tooltip (cell, gtk_inscription_get_text (GTK_INSCRIPTION (cell)));
}

/* NULL also if the column is hidden. */
static const LwRankRow *
get_row_in (const Column *column, gpointer proxy)
{
  return column->index < lw_rank_watch_get_n_columns (column->panel->watch)
             ? get_row (column->panel, proxy)
             : NULL;
}

static char *
get_value (gpointer proxy, gpointer data)
{
  const Column *column = data;
  const LwRankRow *row = get_row_in (column, proxy);

  return row != NULL ? g_strdup (row->cells[column->index].text) : NULL;
}

static void
update_value (GtkWidget *widget, gpointer proxy, gpointer data)
{
  const Column *column = data;
  const LwRankRow *row = get_row_in (column, proxy);
  const LwLaneCell *cell = row != NULL ? &row->cells[column->index] : &(LwLaneCell){ 0 };

  lw_widget_toggle_class (widget, "code", TRUE);
  lw_widget_toggle_class (widget, "dim", cell->error != LW_CELL_ERROR_NONE);
  lw_widget_toggle_class (widget, "changed", cell->is_changed);
  lw_widget_toggle_class (widget, "outlier", row != NULL && row->is_outlier[column->index]);
  lw_widget_set_tooltip (widget, cell->explanation != NULL ? cell->explanation : cell->text);
}

static void
append_item (GMenu *menu, const char *label, const char *action, guint column)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "u", column);
  g_menu_append_item (menu, item);
}

static void
add_column (LwRankWatchPanel *self)
{
  static const LwColumn spec = { N_ ("Value"), 0, FALSE, get_value, NULL, update_value };
  g_autoptr (GMenu) menu = g_menu_new ();
  Column *column = g_new (Column, 1);

  *column = (Column){ self, self->columns->len };
  g_ptr_array_add (self->columns, column);
  column->view = lw_table_add_column (lw_long_table_get_table (self->list), &spec, column);
  append_item (menu, _ ("Edit Ex_pression"), "panel.edit", column->index);
  append_item (menu, _ ("_Delete Watch"), "panel.delete", column->index);
  gtk_column_view_column_set_header_menu (column->view, G_MENU_MODEL (menu));
}

/* A column grows to fit its pattern, and does not shrink from one step to the next. */
static void
update_heading (LwRankWatchPanel *self, const Column *column)
{
  const char *expression = lw_rank_watch_get_expression (self->watch, column->index);
  const char *pattern = lw_rank_watch_get_pattern (self->watch, column->index);
  g_autofree char *title = g_strconcat (expression, "\n", pattern, NULL);
  glong chars = MAX (g_utf8_strlen (expression, -1), g_utf8_strlen (pattern ? pattern : "", -1));
  int width = CHAR_WIDTH * (int) CLAMP (chars + 2, MIN_COLUMN_CHARS, MAX_COLUMN_CHARS);

  if (g_str_equal (title, gtk_column_view_column_get_title (column->view)))
    return;
  gtk_column_view_column_set_title (column->view, title);
  gtk_column_view_column_set_fixed_width (
      column->view, MAX (width, gtk_column_view_column_get_fixed_width (column->view)));
}

static gboolean
has_outlier (LwRankWatchPanel *self, const LwRankRow *row)
{
  for (guint i = 0; i < lw_rank_watch_get_n_columns (self->watch); i++)
    if (row->is_outlier[i])
      return TRUE;
  return FALSE;
}

static void
update_actions (LwRankWatchPanel *self)
{
  lw_panel_set_action_enabled (self, "switch", lw_long_table_get_state (self->list).selected >= 0);
  lw_panel_set_action_enabled (self, "clear", lw_rank_watch_get_n_columns (self->watch) > 0);
}

static void
update (LwRankWatchPanel *self)
{
  guint n_columns = lw_rank_watch_get_n_columns (self->watch);
  LwLongTableState state = lw_long_table_get_state (self->list);
  const LwRankRow *row;

  g_array_set_size (self->shown, 0);
  for (guint i = 0; (row = lw_rank_watch_get_row (self->watch, i)) != NULL; i++)
    if (!gtk_toggle_button_get_active (self->outliers_only) || has_outlier (self, row))
      g_array_append_val (self->shown, i);

  gtk_column_view_column_set_expand (self->place_column, n_columns == 0);
  while (self->columns->len < n_columns)
    add_column (self);
  for (guint i = 0; i < self->columns->len; i++)
    {
      const Column *column = g_ptr_array_index (self->columns, i);

      g_object_set (column->view, "visible", i < n_columns, "expand", i + 1 == n_columns, NULL);
      if (i < n_columns)
        update_heading (self, column);
    }

  state.length = self->shown->len;
  lw_long_table_set_state (self->list, state);
  update_actions (self);
}

static void
switch_to_rank (LwRankWatchPanel *self)
{
  const LwRankRow *row = get_row_at (self, (guint) lw_long_table_get_state (self->list).selected);

  if (row != NULL)
    lw_world_choose (lw_world_model_get_world (self->watch), row->rank);
}

static void
activate_switch (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  switch_to_rank (self);
}

/* A menu that has closed still takes the focus away once more. */
static gboolean
focus_entry (gpointer entry)
{
  if (gtk_widget_get_mapped (entry))
    gtk_widget_grab_focus (entry);
  return G_SOURCE_REMOVE;
}

static void
edit_watch (GSimpleAction *action, GVariant *column, gpointer data)
{
  LwRankWatchPanel *self = data;

  self->edited = g_variant_get_uint32 (column);
  gtk_editable_set_text (GTK_EDITABLE (self->entry),
                         lw_rank_watch_get_expression (self->watch, self->edited));
  g_idle_add_full (G_PRIORITY_LOW, focus_entry, g_object_ref (self->entry), g_object_unref);
}

static void
delete_watch (GSimpleAction *action, GVariant *column, gpointer data)
{
  LwRankWatchPanel *self = data;

  self->edited = NOT_EDITING;
  lw_rank_watch_set_expression (self->watch, g_variant_get_uint32 (column), "");
}

static void
clear_all (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  lw_rank_watch_clear (LW_RANK_WATCH_PANEL (self)->watch);
}

static void
on_entered (LwRankWatchPanel *self)
{
  lw_rank_watch_set_expression (self->watch, self->edited,
                                gtk_editable_get_text (GTK_EDITABLE (self->entry)));
  self->edited = NOT_EDITING;
  gtk_editable_set_text (GTK_EDITABLE (self->entry), "");
}

static GtkWidget *
make_toolbar (LwRankWatchPanel *self)
{
  GtkBox *toolbar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4));

  self->entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Add an expression"),
                              "hexpand", TRUE, "width-chars", 8, NULL);
  self->outliers_only = GTK_TOGGLE_BUTTON (gtk_toggle_button_new_with_label (_ ("Outliers Only")));
  lw_widget_set_label (self->entry, _ ("Expression"));
  gtk_widget_add_css_class (GTK_WIDGET (self->entry), "code");
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (on_entered), self);
  g_signal_connect_swapped (self->outliers_only, "toggled", G_CALLBACK (update), self);
  gtk_box_append (toolbar, GTK_WIDGET (self->entry));
  gtk_box_append (toolbar, GTK_WIDGET (self->outliers_only));
  return GTK_WIDGET (toolbar);
}

static void
lw_rank_watch_panel_constructed (GObject *object)
{
  static const LwColumn columns[] = {
    { "", 24, FALSE, get_marker, NULL, lw_cell_update_marker },
    { N_ ("Rank"), 48, FALSE, get_rank },
    { N_ ("Function"), 90, FALSE, get_place, NULL, update_place },
  };
  static const GActionEntry actions[] = {
    { "switch", activate_switch },
    { "edit", edit_watch, "u" },
    { "delete", delete_watch, "u" },
    { "clear", clear_all },
  };
  LwRankWatchPanel *self = LW_RANK_WATCH_PANEL (object);
  g_autoptr (GMenu) menu = g_menu_new ();

  G_OBJECT_CLASS (lw_rank_watch_panel_parent_class)->constructed (object);

  self->watch = lw_panel_get_model (self);
  self->list = lw_long_table_new (_ ("Rank Watch"));
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    self->place_column =
        lw_table_add_column (lw_long_table_get_table (self->list), &columns[i], self);

  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  g_menu_append (menu, _ ("_Switch to Rank"), "panel.switch");
  g_menu_append (menu, _ ("C_lear All"), "panel.clear");
  g_menu_append (menu, _ ("_Hexadecimal Display"), "win.hexadecimal");
  lw_long_table_add_copy_items (menu);
  lw_table_set_menu (lw_long_table_get_table (self->list), G_MENU_MODEL (menu));

  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (switch_to_rank), self);
  g_signal_connect_swapped (self->list, "moved", G_CALLBACK (update_actions), self);
  g_signal_connect_object (self->watch, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, GTK_WIDGET (self->list));
  update (self);
}

static void
lw_rank_watch_panel_finalize (GObject *object)
{
  LwRankWatchPanel *self = LW_RANK_WATCH_PANEL (object);

  g_ptr_array_unref (self->columns);
  g_array_unref (self->shown);

  G_OBJECT_CLASS (lw_rank_watch_panel_parent_class)->finalize (object);
}

static void
lw_rank_watch_panel_class_init (LwRankWatchPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_rank_watch_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_rank_watch_panel_finalize;
}

static void
lw_rank_watch_panel_init (LwRankWatchPanel *self)
{
  self->columns = g_ptr_array_new_with_free_func (g_free);
  self->shown = g_array_new (FALSE, FALSE, sizeof (guint));
  self->edited = NOT_EDITING;
}
