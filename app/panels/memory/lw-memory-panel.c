#include "panels/memory/lw-memory-panel.h"

#include <glib/gi18n.h>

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

static void
update_hint (LwMemoryPanel *self, const LwMemoryAnchor *anchor)
{
  g_autofree char *text = lw_memory_model_dup_hint (self->model);

  lw_caption_set (self->hint_label, text);
  gtk_widget_set_visible (self->hint, text != NULL);
  gtk_widget_set_visible (self->jump_button, anchor != NULL && anchor->data_start != 0);
}

static void
update (LwMemoryPanel *self)
{
  const LwMemoryAnchor *anchor = lw_memory_model_get_anchor (self->model);
  const LwCellFormat *format = lw_memory_model_get_rows (self->model)->format;
  g_autofree char *caption = lw_memory_model_dup_caption (self->model);

  lw_memory_view_update (self->view);
  lw_space_badge_set (self->badge, anchor != NULL ? anchor->address.space : LW_SPACE_NONE,
                      anchor != NULL ? &anchor->thread : NULL);
  lw_format_button_set (self->format_button, format);
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (self->options, "format")),
                             g_variant_new_string (format->id));
  lw_caption_set (self->caption, caption);
  update_hint (self, anchor);
}

static void
on_entered (LwMemoryPanel *self)
{
  lw_memory_model_set_expression (self->model, gtk_editable_get_text (GTK_EDITABLE (self->entry)),
                                  NULL);
}

static gboolean
lw_memory_panel_is_busy (LwPanel *panel)
{
  return !lw_cell_grid_is_settled (lw_memory_view_get_grid (LW_MEMORY_PANEL (panel)->view));
}

static void
change_format (GSimpleAction *action, GVariant *state, gpointer data)
{
  lw_memory_model_choose_format (LW_MEMORY_PANEL (data)->model,
                                 lw_cell_format_find (g_variant_get_string (state, NULL), NULL));
}

static void
reevaluate (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_memory_model_reevaluate (LW_MEMORY_PANEL (data)->model);
}

static void
jump_to_data (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_memory_model_go_to_data (LW_MEMORY_PANEL (data)->model);
}

static void
find_writer (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwMemoryPanel *self = data;
  const LwMemoryRows *rows = lw_memory_model_get_rows (self->model);
  guint64 size = lw_cell_format_get_size (rows->format);
  gint64 first;
  gint64 count;

  lw_cell_grid_get_menu_cells (lw_memory_view_get_grid (self->view), &first, &count);
  lw_widget_find_writer (self, rows->origin + (guint64) first * size, (guint64) count * size);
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
  g_menu_append (rest, _ ("Find _Writer"), "view.find-writer");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (rest));
  return menu;
}

static GtkWidget *
make_toolbar (LwMemoryPanel *self)
{
  GtkBox *toolbar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->entry =
      lw_expression_entry_new (_ ("Address"), _ ("Address"), 8, G_CALLBACK (on_entered), self);
  lw_expression_entry_follow (self->entry, self->model, "expression");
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
  gtk_box_append (content, self->caption);
  gtk_box_append (content, GTK_WIDGET (grid));
  gtk_box_append (content, self->hint);
  return GTK_WIDGET (content);
}

static gboolean
lw_memory_panel_has_content (LwPanel *panel)
{
  return lw_memory_model_get_anchor (LW_MEMORY_PANEL (panel)->model) != NULL;
}

static void
lw_memory_panel_constructed (GObject *object)
{
  static const GActionEntry options[] = {
    { .name = "format", .parameter_type = "s", .state = "''", .change_state = change_format },
    { .name = "reevaluate", .activate = reevaluate },
    { .name = "jump", .activate = jump_to_data },
    { .name = "find-writer", .activate = find_writer },
  };
  LwMemoryPanel *self = LW_MEMORY_PANEL (object);

  G_OBJECT_CLASS (lw_memory_panel_parent_class)->constructed (object);

  self->model = lw_panel_get_model (self);
  self->view = lw_memory_view_new (self->model);
  self->options = lw_view_actions_add (self, options, G_N_ELEMENTS (options));
  lw_view_actions_add_property (self->options, self->model, "columns");
  lw_view_actions_add_property (self->options, self->model, "text");
  lw_view_actions_add_property (self->options, self->model, "automatic");
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, make_content (self));
  g_signal_connect_object (self->model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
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
  G_OBJECT_CLASS (klass)->constructed = lw_memory_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_memory_panel_finalize;
  LW_PANEL_CLASS (klass)->is_busy = lw_memory_panel_is_busy;
  LW_PANEL_CLASS (klass)->has_content = lw_memory_panel_has_content;
}

static void
lw_memory_panel_init (LwMemoryPanel *self)
{
}
