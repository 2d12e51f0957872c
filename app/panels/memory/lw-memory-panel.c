#include "panels/memory/lw-memory-panel.h"

#include <glib/gi18n.h>

#include "core/memory-view/lw-memory-source.h"
#include "panels/memory/lw-memory-view.h"
#include "panels/memory/lw-memory-widgets.h"

struct _LwMemoryPanel
{
  LwPanel parent_instance;

  LwMemoryModel *model;
  LwMemoryView *view;
  GActionMap *options; /* "view.NAME": they hold the state that the menus show */
  GtkWidget *entry;
  GtkWidget *badge;
  GtkWidget *format_button;
  GtkWidget *caption;
  GtkWidget *hint;
  GtkWidget *hint_label;
  GtkWidget *jump_button;
};

G_DEFINE_FINAL_TYPE (LwMemoryPanel, lw_memory_panel, LW_TYPE_PANEL)

static GAction *
get_option (LwMemoryPanel *self, const char *name)
{
  return g_action_map_lookup_action (self->options, name);
}

static char *
make_caption (LwMemoryPanel *self, const LwMemoryAnchor *anchor)
{
  g_autofree char *owner = lw_memory_describe_owner (anchor->address.space, &anchor->thread);
  g_autofree char *thread = lw_dim3_to_string (anchor->thread.thread);

  if (anchor->is_other_lane && anchor->address.space != LW_SPACE_LOCAL)
    {
      g_free (owner);
      owner = g_strdup_printf (_ ("As evaluated in thread %s"), thread);
    }
  if (lw_memory_model_is_automatic (self->model))
    return g_steal_pointer (&owner);
  return g_strdup_printf (owner != NULL ? _ ("Pinned at 0x%llx · %s") : _ ("Pinned at 0x%llx%s"),
                          (unsigned long long) anchor->address.offset, owner != NULL ? owner : "");
}

static void
update_hint (LwMemoryPanel *self)
{
  const LwMemoryAnchor *anchor = lw_memory_model_get_anchor (self->model);
  g_autofree char *text = NULL;

  if (anchor != NULL && anchor->has_data_start && anchor->data_start == 0)
    text = g_strdup_printf (_ ("There is no user data here, and none was found in %s memory."),
                            lw_space_get_name (anchor->address.space));
  else if (anchor != NULL && anchor->has_data_start &&
           lw_memory_view_get_top (self->view) < anchor->data_start)
    text = g_strdup_printf (_ ("There is no user data here. In %s memory it starts at 0x%llx."),
                            lw_space_get_name (anchor->address.space),
                            (unsigned long long) anchor->data_start);

  lw_caption_set (self->hint_label, text);
  gtk_widget_set_visible (self->hint, text != NULL);
  gtk_widget_set_visible (self->jump_button, text != NULL && anchor->data_start != 0);
}

static void
update (LwMemoryPanel *self)
{
  const LwMemoryAnchor *anchor = lw_memory_model_get_anchor (self->model);
  const LwCellFormat *format = lw_memory_model_get_format (self->model);
  g_autofree char *caption = anchor != NULL ? make_caption (self, anchor) : NULL;

  lw_memory_view_update (self->view);
  lw_space_badge_set (self->badge, anchor != NULL ? anchor->address.space : LW_SPACE_NONE,
                      anchor != NULL ? &anchor->thread : NULL);
  lw_format_button_set (self->format_button, format);
  g_simple_action_set_state (G_SIMPLE_ACTION (get_option (self, "format")),
                             g_variant_new_string (format->id));
  lw_caption_set (self->caption, caption);
}

static void
set_expression (LwMemoryPanel *self, const char *expression, const LwFocus *thread)
{
  lw_memory_model_set_expression (self->model, expression, thread);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), lw_memory_model_get_expression (self->model));
  gtk_editable_set_position (GTK_EDITABLE (self->entry), -1);
}

/* As if typed: a format that the user has chosen stays. */
void
lw_memory_panel_set_address (LwMemoryPanel *self, const char *expression)
{
  set_expression (self, expression, NULL);
}

void
lw_memory_panel_scroll (LwMemoryPanel *self, gint64 pages)
{
  LwCellGrid *grid = lw_memory_view_get_grid (self->view);

  lw_cell_grid_scroll_to (grid,
                          lw_cell_grid_get_top (grid) + pages * lw_cell_grid_get_page_rows (grid));
}

static void
on_entered (LwMemoryPanel *self)
{
  set_expression (self, gtk_editable_get_text (GTK_EDITABLE (self->entry)), NULL);
}

static void
lw_memory_panel_take_expression (LwPanel *panel, const char *expression, const LwFocus *focus)
{
  lw_memory_model_choose_format (LW_MEMORY_PANEL (panel)->model, NULL);
  set_expression (LW_MEMORY_PANEL (panel), expression, focus);
}

static void
lw_memory_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  LwMemoryPanel *self = LW_MEMORY_PANEL (panel);
  const LwMemoryAnchor *anchor = lw_memory_model_get_anchor (self->model);

  lw_json_add_string (builder, "expression", lw_memory_model_get_expression (self->model));
  lw_json_add_string (builder, "space",
                      anchor != NULL ? lw_space_get_name (anchor->address.space) : NULL);
  lw_json_add_string (builder, "format", lw_memory_model_get_format (self->model)->id);
  lw_json_add_string (builder, "caption",
                      gtk_widget_get_visible (self->caption)
                          ? gtk_label_get_text (GTK_LABEL (self->caption))
                          : NULL);
  lw_json_add_string (builder, "hint",
                      gtk_widget_get_visible (self->hint)
                          ? gtk_label_get_text (GTK_LABEL (self->hint_label))
                          : NULL);
  lw_memory_view_describe (self->view, builder);
}

static gboolean
lw_memory_panel_is_busy (LwPanel *panel)
{
  LwMemoryPanel *self = LW_MEMORY_PANEL (panel);

  return lw_model_is_busy (self->model) ||
         !lw_cell_grid_is_settled (lw_memory_view_get_grid (self->view));
}

static guint
get_columns (LwMemoryPanel *self)
{
  g_autoptr (GVariant) state = g_action_get_state (get_option (self, "columns"));

  return g_variant_get_uint32 (state);
}

static gboolean
shows_text (LwMemoryPanel *self)
{
  g_autoptr (GVariant) state = g_action_get_state (get_option (self, "text"));

  return g_variant_get_boolean (state);
}

static void
lw_memory_panel_save (LwPanel *panel, JsonObject *state)
{
  LwMemoryPanel *self = LW_MEMORY_PANEL (panel);
  const LwCellFormat *format = lw_memory_model_get_chosen_format (self->model);

  json_object_set_string_member (state, "expression", lw_memory_model_get_expression (self->model));
  json_object_set_string_member (state, "format", format != NULL ? format->id : "");
  json_object_set_int_member (state, "columns", get_columns (self));
  json_object_set_boolean_member (state, "text", shows_text (self));
  json_object_set_boolean_member (state, "automatic", lw_memory_model_is_automatic (self->model));
}

static void
lw_memory_panel_load (LwPanel *panel, JsonObject *state)
{
  LwMemoryPanel *self = LW_MEMORY_PANEL (panel);
  gint64 columns = lw_state_get_int (state, "columns", 0);

  lw_memory_model_choose_format (self->model,
                                 lw_cell_format_find (lw_state_get_string (state, "format"), NULL));
  g_action_change_state (get_option (self, "columns"),
                         g_variant_new_uint32 ((guint) CLAMP (columns, 0, LW_MEMORY_MAX_COLUMNS)));
  g_action_change_state (get_option (self, "text"),
                         g_variant_new_boolean (lw_state_get_int (state, "text", FALSE) != 0));
  g_action_change_state (get_option (self, "automatic"),
                         g_variant_new_boolean (lw_state_get_int (state, "automatic", TRUE) != 0));
  set_expression (self, lw_state_get_string (state, "expression"), NULL);
}

static void
change_format (GSimpleAction *action, GVariant *state, gpointer data)
{
  lw_memory_model_choose_format (LW_MEMORY_PANEL (data)->model,
                                 lw_cell_format_find (g_variant_get_string (state, NULL), NULL));
  update (data);
}

static void
change_layout (GSimpleAction *action, GVariant *state, gpointer data)
{
  g_simple_action_set_state (action, state);
  lw_memory_view_configure (LW_MEMORY_PANEL (data)->view, get_columns (data), shows_text (data));
}

static void
change_automatic (GSimpleAction *action, GVariant *state, gpointer data)
{
  g_simple_action_set_state (action, state);
  lw_memory_model_set_automatic (LW_MEMORY_PANEL (data)->model, g_variant_get_boolean (state));
}

static void
reevaluate (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_memory_model_reevaluate (LW_MEMORY_PANEL (data)->model);
}

static void
jump_to_data (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwMemoryPanel *self = data;
  const LwMemoryAnchor *anchor = lw_memory_model_get_anchor (self->model);

  if (anchor != NULL && anchor->has_data_start)
    lw_memory_view_go_to (self->view, anchor->data_start);
}

static GMenu *
make_menu (void)
{
  static const guint counts[] = { 0, 1, 2, 3, 4, 8, 16, 32, 64 };
  GMenu *menu = lw_format_menu_new ();
  g_autoptr (GMenu) columns = g_menu_new ();
  g_autoptr (GMenu) rest = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      g_autofree char *label = g_strdup_printf ("%u", counts[i]);
      g_autofree char *action = g_strdup_printf ("view.columns(uint32 %u)", counts[i]);

      g_menu_append (columns, counts[i] > 0 ? label : _ ("_Auto"), action);
    }

  g_menu_append (rest, _ ("_Text"), "view.text");
  g_menu_append_submenu (rest, _ ("C_olumns"), G_MENU_MODEL (columns));
  g_menu_append (rest, _ ("_Re-evaluate Automatically"), "view.automatic");
  g_menu_append (rest, _ ("_Copy"), "grid.copy");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (rest));
  return menu;
}

static GtkWidget *
make_toolbar (LwMemoryPanel *self)
{
  GtkBox *toolbar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->entry =
      lw_expression_entry_new (_ ("Address"), _ ("Address"), 8, G_CALLBACK (on_entered), self);
  self->badge = lw_space_badge_new ();
  self->format_button = lw_format_button_new ();
  gtk_box_append (toolbar, self->entry);
  gtk_box_append (toolbar, self->badge);
  gtk_box_append (
      toolbar, lw_icon_button_new ("view-refresh-symbolic", _ ("Re-evaluate"), "view.reevaluate"));
  gtk_box_append (toolbar, self->format_button);
  return GTK_WIDGET (toolbar);
}

static GtkWidget *
make_content (LwMemoryPanel *self)
{
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  LwCellGrid *grid = lw_memory_view_get_grid (self->view);
  g_autoptr (GMenu) menu = make_menu ();

  self->caption = lw_caption_new ();
  self->hint_label =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "xalign", 0.0, "hexpand", TRUE, NULL);
  self->jump_button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Go There"), "action-name",
                                    "view.jump", "valign", GTK_ALIGN_CENTER, NULL);
  self->hint = g_object_new (GTK_TYPE_BOX, "visible", FALSE, NULL);
  gtk_widget_add_css_class (self->hint, "panel-toolbar");
  gtk_widget_add_css_class (self->hint, "panel-hint");
  gtk_box_append (GTK_BOX (self->hint), self->hint_label);
  gtk_box_append (GTK_BOX (self->hint), self->jump_button);

  lw_cell_grid_set_menu (grid, G_MENU_MODEL (menu));
  gtk_widget_set_vexpand (GTK_WIDGET (grid), TRUE);
  g_signal_connect_swapped (grid, "viewport", G_CALLBACK (update_hint), self);
  gtk_box_append (content, self->caption);
  gtk_box_append (content, GTK_WIDGET (grid));
  gtk_box_append (content, self->hint);
  return GTK_WIDGET (content);
}

static void
lw_memory_panel_constructed (GObject *object)
{
  static const GActionEntry options[] = {
    { .name = "format", .parameter_type = "s", .state = "''", .change_state = change_format },
    { .name = "columns",
      .parameter_type = "u",
      .state = "uint32 0",
      .change_state = change_layout },
    { .name = "text", .state = "false", .change_state = change_layout },
    { .name = "automatic", .state = "true", .change_state = change_automatic },
    { .name = "reevaluate", .activate = reevaluate },
    { .name = "jump", .activate = jump_to_data },
  };
  LwMemoryPanel *self = LW_MEMORY_PANEL (object);

  G_OBJECT_CLASS (lw_memory_panel_parent_class)->constructed (object);

  self->model = lw_memory_model_new (lw_panel_get_inferior (self));
  self->view = lw_memory_view_new (self->model);
  self->options = lw_view_actions_add (self, options, G_N_ELEMENTS (options));
  lw_panel_set_model (self, self->model);
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, make_content (self));
  g_signal_connect_object (self->model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

/* One of the "view" actions, for scripts. */
void
lw_memory_panel_set_option (LwMemoryPanel *self, const char *name, GVariant *state)
{
  g_action_change_state (get_option (self, name), state);
}

static void
lw_memory_panel_finalize (GObject *object)
{
  lw_memory_view_free (LW_MEMORY_PANEL (object)->view);

  G_OBJECT_CLASS (lw_memory_panel_parent_class)->finalize (object);
}

static void
lw_memory_panel_class_init (LwMemoryPanelClass *klass)
{
  LwPanelClass *panel_class = LW_PANEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = lw_memory_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_memory_panel_finalize;
  panel_class->describe = lw_memory_panel_describe;
  panel_class->take_expression = lw_memory_panel_take_expression;
  panel_class->is_busy = lw_memory_panel_is_busy;
  panel_class->save = lw_memory_panel_save;
  panel_class->load = lw_memory_panel_load;
}

static void
lw_memory_panel_init (LwMemoryPanel *self)
{
}
