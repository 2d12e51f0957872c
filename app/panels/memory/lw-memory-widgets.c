#include "panels/memory/lw-memory-widgets.h"

#include <glib/gi18n.h>

#include "core/memory-view/lw-memory-source.h"
#include "panels/base/lw-widget.h"

/* A drop replaces the expression and takes effect at once, so it must reach the panel. */
static void
pass_on_drops (GtkWidget *text)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (text);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_NONE);
    }
}

/* @activate gets @data first. */
GtkWidget *
lw_expression_entry_new (
    const char *label, const char *placeholder, int min_chars, GCallback activate, gpointer data)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", placeholder, "tooltip-text",
                                   label, "hexpand", TRUE, "width-chars", min_chars,
                                   "max-width-chars", min_chars * 2, NULL);

  gtk_widget_add_css_class (entry, "code");
  lw_widget_set_label (entry, label);
  pass_on_drops (GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (entry))));
  g_signal_connect_swapped (entry, "activate", activate, data);
  return entry;
}

static void
show_property (GObject *model, GParamSpec *spec, GtkEditable *entry)
{
  g_autofree char *text = NULL;

  g_object_get (model, spec->name, &text, NULL);
  if (g_str_equal (text, gtk_editable_get_text (entry)))
    return;
  gtk_editable_set_text (entry, text);
  gtk_editable_set_position (entry, -1);
}

/* Shows a text @property whenever it is set. Unlike a binding, it leaves the cursor alone if the
 * entry has that text already. */
void
lw_expression_entry_follow (GtkWidget *entry, gpointer model, const char *property)
{
  g_autofree char *signal = g_strconcat ("notify::", property, NULL);

  g_signal_connect_object (model, signal, G_CALLBACK (show_property), entry, 0);
  show_property (model, g_object_class_find_property (G_OBJECT_GET_CLASS (model), property),
                 GTK_EDITABLE (entry));
}

GtkWidget *
lw_space_badge_new (void)
{
  GtkWidget *badge =
      g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, "visible", FALSE, NULL);

  gtk_widget_add_css_class (badge, "badge");
  gtk_widget_add_css_class (badge, "space");
  return badge;
}

/* LW_SPACE_NONE hides it. */
void
lw_space_badge_set (GtkWidget *badge, LwSpace space, const LwFocus *thread)
{
  g_autofree char *owner = space != LW_SPACE_NONE ? lw_memory_describe_owner (space, thread) : NULL;

  gtk_label_set_label (GTK_LABEL (badge), lw_space_get_name (space));
  lw_widget_set_tooltip (badge, owner != NULL ? owner : _ ("Address space"));
  gtk_widget_set_visible (badge, space != LW_SPACE_NONE);
}

static void
append_formats (GMenu *menu, const char *title, char initial)
{
  g_autoptr (GMenu) part = g_menu_new ();
  const LwCellFormat *format;

  for (guint i = 0; (format = lw_cell_format_get_nth (i)) != NULL; i++)
    if (lw_number_type_is_float (format->type) ? initial == 'f' : format->id[0] == initial)
      {
        g_autofree char *action = g_strconcat ("view.format::", format->id, NULL);

        g_menu_append (part, _ (format->title), action);
      }

  if (title != NULL)
    g_menu_append_submenu (menu, title, G_MENU_MODEL (part));
  else
    g_menu_append_section (menu, NULL, G_MENU_MODEL (part));
}

/* The items of the action "view.format", whose state is a format's id. */
GMenu *
lw_format_menu_new (void)
{
  GMenu *menu = g_menu_new ();

  append_formats (menu, _ ("_Hexadecimal"), 'x');
  append_formats (menu, _ ("_Signed"), 'i');
  append_formats (menu, _ ("_Unsigned"), 'u');
  append_formats (menu, NULL, 'f');
  return menu;
}

GtkWidget *
lw_format_button_new (void)
{
  g_autoptr (GMenu) menu = lw_format_menu_new ();
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "label", "", "tooltip-text", _ ("Format"), NULL);

  lw_menu_button_set_menu (button, menu);
  lw_widget_set_label (button, _ ("Format"));
  return button;
}

/* @format is NULL while none is known. */
void
lw_format_button_set (GtkWidget *button, const LwCellFormat *format)
{
  const char *title = format != NULL ? _ (format->title) : _ ("Format");

  if (g_strcmp0 (gtk_menu_button_get_label (GTK_MENU_BUTTON (button)), title) != 0)
    gtk_menu_button_set_label (GTK_MENU_BUTTON (button), title);
}

GtkWidget *
lw_icon_button_new (const char *icon, const char *label, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", label,
                                    "action-name", action, "has-frame", FALSE, NULL);

  lw_widget_set_label (button, label);
  return button;
}

/* A line of small print under a toolbar. */
GtkWidget *
lw_caption_new (void)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, NULL);

  gtk_widget_add_css_class (label, "panel-caption");
  return label;
}

/* NULL hides it. */
void
lw_caption_set (GtkWidget *caption, const char *text)
{
  if (text != NULL && !g_str_equal (text, gtk_label_get_text (GTK_LABEL (caption))))
    gtk_label_set_text (GTK_LABEL (caption), text);
  gtk_widget_set_visible (caption, text != NULL);
}

/* Adds the actions "view.NAME". The map belongs to @panel. */
GActionMap *
lw_view_actions_add (gpointer panel, const GActionEntry *entries, int n_entries)
{
  GSimpleActionGroup *group = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (group), entries, n_entries, panel);
  lw_widget_insert_actions (panel, "view", group);
  g_object_set_data_full (panel, "lw-view-actions", group, g_object_unref);
  return G_ACTION_MAP (group);
}

/* Adds an action that shows and sets the @property of its name. */
void
lw_view_actions_add_property (GActionMap *actions, gpointer model, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (property, model, property);

  g_action_map_add_action (actions, G_ACTION (action));
}

void
lw_widget_find_writer (gpointer widget, guint64 address, guint64 size)
{
  g_autofree char *range =
      g_strdup_printf ("0x%" G_GINT64_MODIFIER "x,%" G_GUINT64_FORMAT, address, size);

  gtk_widget_activate_action (widget, "win.find-writer", "s", range);
}
