/* The menus of a page's rows and headings. Everything that the pointer can do is in them. */

#include <glib/gi18n.h>

#include "panels/base/lw-widget.h"
#include "panels/info/lw-info-table-private.h"

static void
set_focus (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwInfoTable *self = data;

  lw_cuda_info_focus (self->info, lw_info_table_get_selected (self), -1);
}

static void
freeze (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwInfoTable *self = data;

  lw_cuda_info_freeze (self->info, lw_info_table_get_selected (self),
                       g_str_equal (g_action_get_name (G_ACTION (action)), "freeze"));
}

static void
open_next_page (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwInfoTable *self = data;

  lw_cuda_info_follow (self->info, lw_info_table_get_selected (self),
                       lw_info_page_get_next (self->page));
}

static void
show_source (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwInfoTable *self = data;

  lw_cuda_info_show_source (self->info, &lw_info_table_get_selected (self)->source);
}

static void
show_second_source (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwInfoTable *self = data;

  lw_cuda_info_show_source (self->info,
                            &lw_info_table_get_selected (self)->recorded->second_source);
}

/* The parameter is the action that takes its expression. */
static void
send_allocation (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwInfoTable *self = data;
  g_autofree char *expression =
      lw_cuda_info_dup_expression (self->info, lw_info_table_get_selected (self));

  if (expression != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), g_variant_get_string (parameter, NULL), "s",
                                expression);
}

static void
go_to_focus (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwInfoTable *self = data;
  LwLongTableState state = lw_long_table_get_state (self->list);

  state.selected = lw_info_table_find_focus (self);
  lw_long_table_set_state (self->list, state);
  lw_long_table_scroll_to (self->list, (guint) state.selected);
}

static void
sort_by (GSimpleAction *action, GVariant *column, gpointer data)
{
  LwInfoTable *self = data;

  lw_cuda_info_set_order (self->info, self->page,
                          (LwPageTableOrder){ g_variant_get_int32 (column), FALSE });
}

static void
set_descending (GSimpleAction *action, GVariant *state, gpointer data)
{
  LwInfoTable *self = data;

  lw_cuda_info_set_order (
      self->info, self->page,
      (LwPageTableOrder){ self->header_order.column, g_variant_get_boolean (state) });
}

/* The last column stays, or there would be no heading to get the others back from. */
static void
choose_column (GSimpleAction *action, GVariant *state, gpointer data)
{
  const LwInfoTableColumn *column = data;
  LwInfoTable *self = column->table;
  guint n_shown = 0;

  for (guint i = 0; i < self->spec->n_columns; i++)
    n_shown += (guint) lw_info_table_shows_column (self, i);
  if (g_variant_get_boolean (state) || n_shown > 1)
    lw_cuda_info_choose_column (self->info, self->page, (guint) (column - self->columns),
                                g_variant_get_boolean (state));
  lw_info_table_update (self);
}

static GSimpleAction *
find_action (LwInfoTable *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));
}

void
lw_info_table_update_actions (LwInfoTable *self)
{
  const LwInfoRow *row = lw_info_table_get_selected (self);

  g_simple_action_set_enabled (find_action (self, "set-focus"),
                               row != NULL && lw_cuda_info_can_focus (self->info, row));
  g_simple_action_set_enabled (find_action (self, "freeze"),
                               row != NULL && lw_cuda_info_can_freeze (self->info, row, TRUE));
  g_simple_action_set_enabled (find_action (self, "thaw"),
                               row != NULL && lw_cuda_info_can_freeze (self->info, row, FALSE));
  g_simple_action_set_enabled (find_action (self, "next-page"), row != NULL);
  g_simple_action_set_enabled (find_action (self, "source"),
                               row != NULL && row->source.file != NULL);
  g_simple_action_set_enabled (find_action (self, "second-source"),
                               row != NULL && row->recorded != NULL &&
                                   row->recorded->second_source.file != NULL);
  g_simple_action_set_enabled (find_action (self, "send"),
                               row != NULL && row->status != LW_STATUS_EXITED);
  g_simple_action_set_enabled (find_action (self, "go-to-focus"),
                               lw_info_table_find_focus (self) >= 0);
  g_simple_action_set_enabled (find_action (self, "descending"), self->header_order.column >= 0);
  g_simple_action_set_state (find_action (self, "sort"),
                             g_variant_new_int32 (self->header_order.column));
  g_simple_action_set_state (find_action (self, "descending"),
                             g_variant_new_boolean (self->header_order.descending));

  for (guint i = 0; i < self->spec->n_columns; i++)
    {
      g_autofree char *name = g_strdup_printf ("column-%u", i);

      g_simple_action_set_state (find_action (self, name),
                                 g_variant_new_boolean (lw_info_table_shows_column (self, i)));
    }
}

static GMenuModel *
build_column_menu (LwInfoTable *self)
{
  GMenu *menu = g_menu_new ();

  for (guint i = 0; i < self->spec->n_columns; i++)
    {
      g_autofree char *name = g_strdup_printf ("column-%u", i);
      g_autofree char *detailed = g_strconcat ("page.", name, NULL);

      g_action_map_add_action_entries (G_ACTION_MAP (self->actions),
                                       &(GActionEntry){ name, NULL, NULL, "false", choose_column },
                                       1, &self->columns[i]);
      g_menu_append (menu, _ (lw_info_field_get_title (self->spec->columns[i].field)), detailed);
      gtk_column_view_column_set_header_menu (self->columns[i].column, G_MENU_MODEL (menu));
    }
  return G_MENU_MODEL (menu);
}

static GMenu *
add_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static GMenuModel *
build_sort_menu (LwInfoTable *self)
{
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("None"), "page.sort(-1)");
  for (guint i = 0; i < self->spec->n_columns; i++)
    {
      g_autofree char *detailed = g_strdup_printf ("page.sort(%u)", i);

      g_menu_append (menu, _ (lw_info_field_get_title (self->spec->columns[i].field)), detailed);
    }
  g_menu_append (add_section (menu), _ ("_Descending"), "page.descending");
  return G_MENU_MODEL (menu);
}

static void
add_row_items (GMenu *section, LwInfoPage page)
{
  static const char *const links[LW_N_PAGES] = {
    [LW_PAGE_CONTEXTS] = N_ ("Show Co_ntexts"),   [LW_PAGE_GRIDS] = N_ ("Show _Grids"),
    [LW_PAGE_BLOCKS] = N_ ("Show _Blocks"),       [LW_PAGE_WARPS] = N_ ("Show _Warps"),
    [LW_PAGE_LANES] = N_ ("Show _Lanes"),         [LW_PAGE_LAUNCHES] = N_ ("Show _Launches"),
    [LW_PAGE_FUNCTIONS] = N_ ("Show _Functions"),
  };
  static const char *const second_sources[LW_N_PAGES] = {
    [LW_PAGE_ALLOCATIONS] = N_ ("Go to the _Free"),
    [LW_PAGE_STREAMS] = N_ ("Go to the _Destruction"),
    [LW_PAGE_LAUNCHES] = N_ ("Go to the Ca_pture"),
    [LW_PAGE_GRAPHS] = N_ ("Go to the _Destruction"),
  };

  if (!lw_info_page_is_recorded (page))
    g_menu_append (section, _ ("Set _Focus"), "page.set-focus");
  if (lw_info_page_get_next (page) != page)
    g_menu_append (section, _ (links[lw_info_page_get_next (page)]), "page.next-page");
  if (page >= LW_PAGE_WARPS)
    g_menu_append (section, _ ("Go to _Source"), "page.source");
  if (second_sources[page] != NULL)
    g_menu_append (section, _ (second_sources[page]), "page.second-source");
  if (!lw_info_page_is_recorded (page))
    g_menu_append (section, _ ("Sc_roll to the Focus"), "page.go-to-focus");
  if (page == LW_PAGE_ALLOCATIONS)
    {
      g_menu_append (section, _ ("Show in _Memory"), "page.send::win.show-in-memory");
      g_menu_append (section, _ ("Show in A_rray"), "page.send::win.array");
    }
}

void
lw_info_table_add_menus (LwInfoTable *self)
{
  static const GActionEntry entries[] = {
    { "set-focus", set_focus },
    { "freeze", freeze },
    { "thaw", freeze },
    { "next-page", open_next_page },
    { "source", show_source },
    { "second-source", show_second_source },
    { "send", send_allocation, "s" },
    { "go-to-focus", go_to_focus },
    { "sort", NULL, "i", "-1", sort_by },
    { "descending", NULL, NULL, "false", set_descending },
  };
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenuModel) orders = build_sort_menu (self);
  g_autoptr (GMenuModel) columns = NULL;
  GMenu *section = add_section (menu);

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  columns = build_column_menu (self);
  lw_widget_insert_actions (self, "page", self->actions);

  add_row_items (section, self->page);
  if (self->page == LW_PAGE_WARPS)
    {
      section = add_section (menu);
      g_menu_append (section, _ ("Free_ze"), "page.freeze");
      g_menu_append (section, _ ("T_haw"), "page.thaw");
    }
  lw_long_table_add_copy_items (menu);
  section = add_section (menu);
  g_menu_append_submenu (section, _ ("Sor_t By"), orders);
  g_menu_append_submenu (section, _ ("Col_umns"), columns);
  lw_table_set_menu (lw_long_table_get_table (self->list), G_MENU_MODEL (menu));
}
