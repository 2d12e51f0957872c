#include "panels/warp/lw-warp-watch-panel.h"

#include <glib/gi18n.h>

#include "panels/memory/lw-memory-widgets.h"
#include "panels/warp/lw-access-view.h"
#include "panels/warp/lw-warp-grid.h"

struct _LwWarpWatchPanel
{
  LwPanel parent_instance;

  LwWarpWatch *watch;
  LwWarpGrid *grid;
  LwAccessPattern *access;
  LwAccessView *access_view;
};

G_DEFINE_FINAL_TYPE (LwWarpWatchPanel, lw_warp_watch_panel, LW_TYPE_PANEL)

static void
describe_cell (const LwLaneCell *cell, JsonBuilder *builder)
{
  json_builder_begin_object (builder);
  lw_json_add_string (builder, "text", cell->text != NULL ? cell->text : "");
  lw_json_add_string (builder, "error", lw_cell_error_get_name (cell->error));
  lw_json_add_string (builder, "tooltip", cell->explanation);
  lw_json_add_boolean (builder, "changed", cell->is_changed);
  lw_json_add_boolean (builder, "other_variable", cell->is_other_variable);
  lw_json_add_boolean (builder, "not_finite", cell->is_not_finite);
  json_builder_end_object (builder);
}

static void
describe_lane (LwWarpWatch *watch, guint lane, JsonBuilder *builder)
{
  static const char *const states[] = { "focus", "same", "diverged", "inactive", "inactive" };
  LwLaneRole role = lw_view_get_lane_role (lw_warp_watch_get_view (watch), lane);
  g_autofree char *thread = lw_warp_watch_dup_thread (watch, lane);

  json_builder_begin_object (builder);
  lw_json_add_int (builder, "lane", lane);
  lw_json_add_string (builder, "thread", thread);
  lw_json_add_string (builder, "state", states[role]);
  lw_json_add_string (builder, "waiting",
                      lw_wait_get_name (&lw_warp_watch_get_view (watch)->warp.lanes[lane].wait));
  lw_json_add_boolean (builder, "launched", role != LW_LANE_ROLE_UNLAUNCHED);
  lw_json_add_boolean (builder, "fault", (lw_warp_watch_get_faulting (watch) >> lane & 1) != 0);
  json_builder_begin_array (json_builder_set_member_name (builder, "cells"));
  for (guint i = 0; i < lw_warp_watch_get_count (watch); i++)
    describe_cell (&lw_warp_watch_get_values (watch, i)->cells[lane], builder);
  json_builder_end_object (json_builder_end_array (builder));
}

static void
lw_warp_watch_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  LwWarpWatch *watch = LW_WARP_WATCH_PANEL (panel)->watch;

  json_builder_begin_array (json_builder_set_member_name (builder, "columns"));
  for (guint i = 0; i < lw_warp_watch_get_count (watch); i++)
    {
      json_builder_begin_object (builder);
      lw_json_add_string (builder, "expression", lw_warp_watch_get_expression (watch, i));
      lw_json_add_string (builder, "pattern", lw_warp_watch_get_values (watch, i)->pattern);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint lane = 0; lw_warp_watch_get_view (watch) != NULL && lane < LW_WARP_SIZE; lane++)
    describe_lane (watch, lane, builder);
  json_builder_end_array (builder);
}

static void
lw_warp_watch_panel_take_expression (LwPanel *panel, const char *expression, const LwFocus *focus)
{
  LwWarpWatchPanel *self = LW_WARP_WATCH_PANEL (panel);

  if (!lw_warp_grid_is_dragging (self->grid))
    lw_warp_watch_set_expression (self->watch, lw_warp_watch_get_count (self->watch), expression);
}

/* Also adds the column, if there is none. */
void
lw_warp_watch_panel_show_access (LwWarpWatchPanel *self, const char *text)
{
  guint count = lw_warp_watch_get_count (self->watch);
  int column = lw_warp_watch_find (self->watch, text);

  if (column < 0)
    {
      lw_warp_watch_set_expression (self->watch, count, text);
      column = (int) count;
    }
  lw_access_pattern_set_expression (self->access,
                                    (guint) column < lw_warp_watch_get_count (self->watch)
                                        ? lw_warp_watch_get_expression (self->watch, (guint) column)
                                        : NULL);
}

static void
lw_warp_watch_panel_save (LwPanel *panel, JsonObject *state)
{
  LwWarpWatch *watch = LW_WARP_WATCH_PANEL (panel)->watch;
  const char *access = lw_access_pattern_get_expression (LW_WARP_WATCH_PANEL (panel)->access);
  JsonArray *expressions = json_array_new ();

  for (guint i = 0; i < lw_warp_watch_get_count (watch); i++)
    json_array_add_string_element (expressions, lw_warp_watch_get_expression (watch, i));
  json_object_set_array_member (state, "expressions", expressions);
  json_object_set_string_member (state, "access", access != NULL ? access : "");
}

static void
lw_warp_watch_panel_load (LwPanel *panel, JsonObject *state)
{
  LwWarpWatch *watch = LW_WARP_WATCH_PANEL (panel)->watch;
  JsonNode *node = json_object_get_member (state, "expressions");
  JsonArray *expressions =
      node != NULL && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;

  lw_warp_watch_remove (watch, 0, lw_warp_watch_get_count (watch));
  for (guint i = 0; expressions != NULL && i < json_array_get_length (expressions); i++)
    {
      JsonNode *element = json_array_get_element (expressions, i);

      if (json_node_get_value_type (element) == G_TYPE_STRING)
        lw_warp_watch_panel_take_expression (panel, json_node_get_string (element), NULL);
    }
  lw_warp_watch_panel_show_access (LW_WARP_WATCH_PANEL (panel),
                                   lw_state_get_string (state, "access"));
}

static void
add_watch (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwWarpWatchPanel *self = data;

  lw_warp_grid_edit (self->grid, lw_warp_watch_get_count (self->watch));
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
      lw_warp_watch_to_text (self->watch, 0, lw_warp_watch_get_count (self->watch), TRUE);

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
show_access (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_access_pattern_set_expression (LW_WARP_WATCH_PANEL (data)->access, get_expression (data));
}

static void
show_in_grid (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gtk_widget_activate_action (data, "win.grid-watch", "s", get_expression (data));
}

/* The access pattern goes with its column. */
static void
on_watch_changed (LwWarpWatchPanel *self)
{
  const char *expression = lw_access_pattern_get_expression (self->access);

  if (expression != NULL && lw_warp_watch_find (self->watch, expression) < 0)
    lw_access_pattern_set_expression (self->access, NULL);
}

static void
update_actions (LwWarpWatchPanel *self)
{
  static const char *const of_column[] = { "edit", "delete", "copy-column", "access", "grid" };

  for (guint i = 0; i < G_N_ELEMENTS (of_column); i++)
    lw_panel_set_action_enabled (self, of_column[i], lw_warp_grid_get_column (self->grid) >= 0);
  lw_panel_set_action_enabled (self, "clear", lw_warp_watch_get_count (self->watch) > 0);
  lw_panel_set_action_enabled (self, "focus-lane", lw_warp_grid_get_lane (self->grid) >= 0);
  lw_access_view_select_lane (self->access_view, lw_warp_grid_get_lane (self->grid));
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
    { 0, N_ ("_Delete Watch"), "panel.delete", "Delete" },
    { 0, N_ ("C_lear All"), "panel.clear", NULL },
    { 1, N_ ("_Copy Column"), "panel.copy-column", "<Control>c" },
    { 1, N_ ("Cop_y All"), "panel.copy-all", "<Control><Shift>c" },
    { 2, N_ ("Set _Focus"), "panel.focus-lane", NULL },
    { 2, N_ ("Show Access _Pattern"), "panel.access", NULL },
    { 2, N_ ("Show in _Grid Watch"), "panel.grid", NULL },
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
  self->watch = lw_warp_watch_new (lw_panel_get_inferior (self));
  self->grid = lw_warp_grid_new (self->watch, menu);
  lw_widget_redraw_on (self->grid, lw_panel_get_session (self), "faults-changed");
  self->access = lw_access_pattern_new (lw_panel_get_inferior (self));
  self->access_view = lw_access_view_new (self->access);
  lw_panel_set_model (self, self->watch);
  lw_panel_add_secondary_model (self, self->access, lw_access_pattern_describe);
  lw_panel_set_content (self, make_content (self));
  g_signal_connect_object (self->watch, "changed", G_CALLBACK (on_watch_changed), self,
                           G_CONNECT_SWAPPED);
  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  g_signal_connect_object (self->grid, "cursor-moved", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  update_actions (self);
}

static void
lw_warp_watch_panel_class_init (LwWarpWatchPanelClass *klass)
{
  LwPanelClass *panel_class = LW_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = lw_warp_watch_panel_constructed;
  panel_class->describe = lw_warp_watch_panel_describe;
  panel_class->take_expression = lw_warp_watch_panel_take_expression;
  panel_class->save = lw_warp_watch_panel_save;
  panel_class->load = lw_warp_watch_panel_load;
}

static void
lw_warp_watch_panel_init (LwWarpWatchPanel *self)
{
}
