#include "panels/warp/lw-warp-watch-panel.h"

#include <glib/gi18n.h>

#include "panels/base/lw-lane-strip.h"
#include "panels/warp/lw-access-view.h"
#include "panels/warp/lw-warp-grid.h"

struct _LwWarpWatchPanel
{
  LwPanel parent_instance;

  LwWarpWatch *watch;
  LwWarpGrid *grid;
  LwAccessView *access_view;
};

G_DEFINE_FINAL_TYPE (LwWarpWatchPanel, lw_warp_watch_panel, LW_TYPE_PANEL)

static gboolean
lw_warp_watch_panel_ignores_drop (LwPanel *panel)
{
  return lw_warp_grid_is_dragging (LW_WARP_WATCH_PANEL (panel)->grid);
}

static void
add_watch (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwWarpWatchPanel *self = data;

  lw_warp_grid_edit (self->grid, lw_warp_watch_get_n_columns (self->watch));
}

static guint
get_column (LwWarpWatchPanel *self)
{
  return (guint) lw_warp_grid_get_column (self->grid);
}

static void
edit_watch (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_warp_grid_edit (LW_WARP_WATCH_PANEL (data)->grid, get_column (data));
}

static void
delete_watch (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_warp_watch_remove (LW_WARP_WATCH_PANEL (data)->watch, get_column (data), 1);
}

static void
clear_all (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwWarpWatchPanel *self = data;

  lw_warp_watch_remove (self->watch, 0, lw_warp_watch_get_count (self->watch));
}

static void
copy_column (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autofree char *text =
      lw_warp_watch_to_text (LW_WARP_WATCH_PANEL (data)->watch, get_column (data), 1, FALSE);

  lw_widget_copy_text (data, text);
}

static void
copy_all (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwWarpWatchPanel *self = data;
  g_autofree char *text =
      lw_warp_watch_to_text (self->watch, 0, lw_warp_watch_get_n_columns (self->watch), TRUE);

  lw_widget_copy_text (data, text);
}

static void
focus_lane (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_warp_grid_focus_lane (LW_WARP_WATCH_PANEL (data)->grid);
}

static const char *
get_expression (LwWarpWatchPanel *self)
{
  return lw_warp_watch_get_expression (self->watch, get_column (self));
}

static void
pin_column (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_model_take_expression (LW_WARP_WATCH_PANEL (data)->watch, get_expression (data), NULL);
}

static void
compare_lane (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwWarpWatchPanel *self = data;

  lw_widget_compare_lanes (self, lw_warp_watch_get_view (self->watch)->lane,
                           (guint) lw_warp_grid_get_lane (self->grid));
}

static void
show_access (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_warp_watch_show_access (LW_WARP_WATCH_PANEL (data)->watch, get_expression (data));
}

static void
show_in_grid (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gtk_widget_activate_action (data, "win.grid-watch", "s", get_expression (data));
}

static void
update_actions (LwWarpWatchPanel *self)
{
  static const char *const of_column[] = { "edit", "copy-column", "access", "grid" };
  int column = lw_warp_grid_get_column (self->grid);
  int lane = lw_warp_grid_get_lane (self->grid);
  gboolean is_automatic = column >= (int) lw_warp_watch_get_count (self->watch);

  for (guint i = 0; i < G_N_ELEMENTS (of_column); i++)
    lw_panel_set_action_enabled (self, of_column[i], column >= 0);
  lw_panel_set_action_enabled (self, "delete", column >= 0 && !is_automatic);
  lw_panel_set_action_enabled (self, "pin", is_automatic);
  lw_panel_set_action_enabled (self, "clear", lw_warp_watch_get_count (self->watch) > 0);
  lw_panel_set_action_enabled (self, "focus-lane", lane >= 0);
  lw_panel_set_action_enabled (
      self, "compare", lane >= 0 && lane != (int) lw_warp_watch_get_view (self->watch)->lane);
  lw_access_view_select_lane (self->access_view, lane);
}

/* Also binds the items' keys. */
static GMenuModel *
build_menu (LwWarpWatchPanel *self)
{
  static const struct
  {
    guint section;
    const char *label;
    const char *action;
    const char *key;
  } items[] = {
    { 0, N_ ("_Add Watch"), "panel.add", "Insert" },
    { 0, N_ ("_Edit"), "panel.edit", "F2" },
    { 0, N_ ("P_in Column"), "panel.pin", NULL },
    { 0, N_ ("_Delete Watch"), "panel.delete", "Delete" },
    { 0, N_ ("C_lear All"), "panel.clear", NULL },
    { 1, N_ ("_Copy Column"), "panel.copy-column", "<Control>c" },
    { 1, N_ ("Cop_y All"), "panel.copy-all", "<Control><Shift>c" },
    { 2, N_ ("Set _Focus"), "panel.focus-lane", NULL },
    { 2, N_ ("Compare _with Focus Lane"), "panel.compare", NULL },
    { 2, N_ ("Show Access _Pattern"), "panel.access", NULL },
    { 2, N_ ("Show in _Grid Watch"), "panel.grid", NULL },
    { 3, N_ ("A_utomatic Columns in Warp Watch"), "win.automatic-columns", NULL },
    { 3, N_ ("_Hexadecimal Display"), "win.hexadecimal", NULL },
  };
  g_autoptr (GMenu) section = NULL;
  GMenu *menu = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (items); i++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (items[i].label), items[i].action);

      if (i == 0 || items[i].section != items[i - 1].section)
        {
          g_clear_object (&section);
          section = g_menu_new ();
          g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
        }
      if (items[i].key != NULL)
        {
          g_menu_item_set_attribute (item, "accel", "s", items[i].key);
          lw_panel_add_shortcut (self, items[i].key, items[i].action);
        }
      g_menu_append_item (section, item);
    }
  return G_MENU_MODEL (menu);
}

static GtkWidget *
make_content (LwWarpWatchPanel *self)
{
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *table = lw_warp_grid_wrap (self->grid);

  gtk_widget_set_vexpand (table, TRUE);
  gtk_box_append (content, table);
  gtk_box_append (content, GTK_WIDGET (self->access_view));
  return GTK_WIDGET (content);
}

static void
lw_warp_watch_panel_constructed (GObject *object)
{
  static const GActionEntry actions[] = {
    { .name = "add", .activate = add_watch },
    { .name = "edit", .activate = edit_watch },
    { .name = "delete", .activate = delete_watch },
    { .name = "pin", .activate = pin_column },
    { .name = "compare", .activate = compare_lane },
    { .name = "clear", .activate = clear_all },
    { .name = "copy-column", .activate = copy_column },
    { .name = "copy-all", .activate = copy_all },
    { .name = "focus-lane", .activate = focus_lane },
    { .name = "access", .activate = show_access },
    { .name = "grid", .activate = show_in_grid },
  };
  LwWarpWatchPanel *self = LW_WARP_WATCH_PANEL (object);
  g_autoptr (GMenuModel) menu = NULL;

  G_OBJECT_CLASS (lw_warp_watch_panel_parent_class)->constructed (object);

  menu = build_menu (self);
  self->watch = lw_panel_get_model (self);
  self->grid = lw_warp_grid_new (self->watch, menu);
  lw_widget_redraw_on (self->grid, lw_panel_get_session (self), "faults-changed");
  self->access_view = lw_access_view_new (lw_warp_watch_get_access (self->watch));
  lw_panel_set_content (self, make_content (self));
  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  g_signal_connect_object (self->grid, "cursor-moved", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  update_actions (self);
}

static void
lw_warp_watch_panel_class_init (LwWarpWatchPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_warp_watch_panel_constructed;
  LW_PANEL_CLASS (klass)->ignores_drop = lw_warp_watch_panel_ignores_drop;
}

static void
lw_warp_watch_panel_init (LwWarpWatchPanel *self)
{
}
