/* The shortcuts window. It is made from the menus, so it cannot fall behind them. */

#include "shell/help/lw-shortcuts.h"

#include <adwaita.h>
#include <string.h>

typedef struct
{
  GtkListBox *list;
  const char *title;
} Group;

static void
add_shortcut (const Group *group, const char *title, const char *accelerator)
{
  GtkBox *box =
      g_object_new (GTK_TYPE_BOX, "spacing", 12, "margin-start", 18, "margin-end", 18, NULL);
  GObject *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", FALSE, NULL);
  g_autoptr (GString) words = g_string_new (title);
  GdkModifierType modifiers;
  guint key;

  if (gtk_accelerator_parse (accelerator, &key, &modifiers))
    {
      g_autofree char *name = gtk_accelerator_get_label (key, modifiers);

      g_string_append_printf (words, ", %s", name);
    }
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, words->str,
                                  -1);
  g_object_set_data_full (row, "lw-words", g_strdup (words->str), g_free);
  g_object_set_data (row, "lw-group", (gpointer) g_intern_string (group->title));

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "hexpand", TRUE,
                                     "wrap", TRUE, NULL));
  gtk_box_append (box, gtk_shortcut_label_new (accelerator));
  gtk_list_box_append (group->list, GTK_WIDGET (row));
}

/* Without the mnemonic, which in Chinese is a suffix such as "(_F)", and the ellipsis. */
static char *
dup_title (GMenuModel *menu, int index)
{
  g_autoptr (GRegex) marks = g_regex_new ("\\(_.\\)|_|…", 0, 0, NULL);
  g_autofree char *label = NULL;

  g_menu_model_get_item_attribute (menu, index, G_MENU_ATTRIBUTE_LABEL, "s", &label);
  return g_regex_replace_literal (marks, label != NULL ? label : "", -1, 0, "", 0, NULL);
}

static void
add_item (const Group *group, GMenuModel *menu, int index)
{
  g_autoptr (GVariant) target =
      g_menu_model_get_item_attribute_value (menu, index, G_MENU_ATTRIBUTE_TARGET, NULL);
  g_autofree char *title = dup_title (menu, index);
  g_autofree char *action = NULL;
  g_autofree char *detailed = NULL;
  g_autofree char *shown = NULL;
  g_auto (GStrv) accels = NULL;

  if (g_menu_model_get_item_attribute (menu, index, G_MENU_ATTRIBUTE_ACTION, "s", &action))
    {
      detailed = g_action_print_detailed_name (action, target);
      accels = gtk_application_get_accels_for_action (
          GTK_APPLICATION (g_application_get_default ()), detailed);
    }

  /* An item names its own key where that is not the application's. */
  if (accels != NULL && accels[0] != NULL)
    add_shortcut (group, title, accels[0]);
  else if (g_menu_model_get_item_attribute (menu, index, "accel", "s", &shown))
    add_shortcut (group, title, shown);
}

static void
add_items (const Group *group, GMenuModel *menu, gboolean with_submenus)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SUBMENU);

      if (section != NULL)
        add_items (group, section, with_submenus);
      else if (submenu == NULL)
        add_item (group, menu, i);
      else if (with_submenus)
        add_items (group, submenu, TRUE);
    }
}

/* Each menu of the bar is a group, and so is each of its submenus, with all that is below it. */
static void
add_groups (GtkListBox *list, GMenuModel *menu, gboolean is_bar)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SUBMENU);
      g_autofree char *title = dup_title (menu, i);
      Group group = { list, title };

      if (section != NULL)
        add_groups (list, section, is_bar);
      if (submenu == NULL)
        continue;

      add_items (&group, submenu, !is_bar);
      if (is_bar)
        add_groups (list, submenu, FALSE);
    }
}

static void
update_heading (GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  const char *group = g_object_get_data (G_OBJECT (row), "lw-group");
  GtkWidget *heading = NULL;

  if (before == NULL || g_object_get_data (G_OBJECT (before), "lw-group") != group)
    heading = g_object_new (GTK_TYPE_LABEL, "label", group, "xalign", 0.0, "margin-start", 20,
                            "margin-top", 14, "margin-bottom", 4, "css-classes",
                            (const char *[]){ "heading", NULL }, NULL);
  gtk_list_box_row_set_header (row, heading);
}

static gboolean
matches (GtkListBoxRow *row, gpointer search)
{
  g_autofree char *wanted = g_utf8_casefold (gtk_editable_get_text (search), -1);
  g_autofree char *words = g_utf8_casefold (g_object_get_data (G_OBJECT (row), "lw-words"), -1);

  return strstr (words, wanted) != NULL;
}

void
lw_shortcuts_show (GtkWindow *parent, GMenuModel *menu_bar)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/lanewise/Lanewise/shell/help/lw-shortcuts.ui");
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));
  GtkSearchEntry *search = GTK_SEARCH_ENTRY (gtk_builder_get_object (builder, "search"));
  GtkListBox *list = GTK_LIST_BOX (gtk_builder_get_object (builder, "list"));

  add_groups (list, menu_bar, TRUE);
  add_groups (list, G_MENU_MODEL (gtk_builder_get_object (builder, "dock-keys")), TRUE);
  gtk_list_box_set_header_func (list, update_heading, NULL, NULL);
  gtk_list_box_set_filter_func (list, matches, search, NULL);

  gtk_search_entry_set_key_capture_widget (search, GTK_WIDGET (window));
  g_signal_connect_object (search, "changed", G_CALLBACK (gtk_list_box_invalidate_filter), list,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (search, "stop-search", G_CALLBACK (gtk_window_close), window);

  gtk_window_set_transient_for (window, parent);
  gtk_window_set_focus (window, GTK_WIDGET (search));
  gtk_window_present (window);
}
