/* The shortcuts window. It is made from the menus, so it cannot fall behind them. */

#include "shell/help/lw-shortcuts.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "panels/base/lw-panel.h"

typedef struct
{
  const char *title;
  const char *accelerator; /* NULL starts a group */
} DockKey;

/* These work where the keyboard focus is, and are in no menu of the menu bar. */
static const DockKey dock_keys[] = {
  { N_ ("In Tables") },
  { N_ ("Copy the row"), "<Control>c" },
  { N_ ("Edit the value or breakpoint"), "F2" },
  { N_ ("Delete the watch or breakpoint"), "Delete" },
  { N_ ("Expand or collapse"), "Right Left" },
  { N_ ("Open the context menu"), "<Shift>F10 Menu" },
  { N_ ("In the Console") },
  { N_ ("Earlier and later commands"), "Up Down" },
  { N_ ("Complete the word"), "Tab" },
  { N_ ("Interrupt the command"), "Escape" },
  { N_ ("In the Terminal") },
  { N_ ("Copy"), "<Control><Shift>c" },
  { N_ ("Paste"), "<Control><Shift>v" },
};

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

  if (!g_menu_model_get_item_attribute (menu, index, G_MENU_ATTRIBUTE_ACTION, "s", &action))
    return;
  detailed = g_action_print_detailed_name (action, target);
  accels = gtk_application_get_accels_for_action (GTK_APPLICATION (g_application_get_default ()),
                                                  detailed);

  /* An item names its own key where that is not the application's. */
  if (accels[0] != NULL || g_menu_model_get_item_attribute (menu, index, "accel", "s", &shown))
    add_shortcut (group, title, shown != NULL ? shown : accels[0]);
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
add_dock_keys (GtkListBox *list)
{
  Group group = { list };

  for (const DockKey *key = dock_keys; key < dock_keys + G_N_ELEMENTS (dock_keys); key++)
    if (key->accelerator != NULL)
      add_shortcut (&group, _ (key->title), key->accelerator);
    else
      group.title = _ (key->title);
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
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWindow *window = g_object_new (ADW_TYPE_WINDOW, "transient-for", parent, "destroy-with-parent",
                                    TRUE, "title", _ ("Keyboard Shortcuts"), "default-width", 560,
                                    "default-height", 680, "content", content, NULL);
  GtkSearchEntry *search = g_object_new (
      GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Search for a command or key"), "margin-start",
      18, "margin-end", 18, "margin-top", 9, "margin-bottom", 9, NULL);
  GtkListBox *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkWidget *viewport =
      g_object_new (GTK_TYPE_VIEWPORT, "child", list, "scroll-to-focus", TRUE, NULL);

  add_groups (list, menu_bar, TRUE);
  add_dock_keys (list);
  gtk_list_box_set_header_func (list, update_heading, NULL, NULL);
  gtk_list_box_set_filter_func (list, matches, search, NULL);
  gtk_list_box_set_placeholder (
      list,
      g_object_new (GTK_TYPE_LABEL, "label", _ ("No shortcut matches."), "margin-top", 24, NULL));
  lw_widget_set_label (list, _ ("Keyboard Shortcuts"));
  lw_widget_set_label (search, _ ("Search for a command or key"));

  gtk_search_entry_set_key_capture_widget (search, GTK_WIDGET (window));
  g_signal_connect_object (search, "changed", G_CALLBACK (gtk_list_box_invalidate_filter), list,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (search, "stop-search", G_CALLBACK (gtk_window_close), window);

  gtk_box_append (content, adw_header_bar_new ());
  gtk_box_append (content, GTK_WIDGET (search));
  gtk_box_append (content, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "vexpand",
                                         TRUE, "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  gtk_window_set_focus (window, GTK_WIDGET (search));
  gtk_window_present (window);
}
