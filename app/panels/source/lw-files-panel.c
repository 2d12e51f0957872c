#include "panels/source/lw-files-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "panels/base/lw-table.h"
#include "panels/source/lw-folder-list.h"

struct _LwFilesPanel
{
  LwPanel parent_instance;

  char *root;
  GtkLabel *heading;
  GtkSingleSelection *rows; /* of GtkTreeListRows, each for a GFileInfo */
};

G_DEFINE_FINAL_TYPE (LwFilesPanel, lw_files_panel, LW_TYPE_PANEL)

static GFile *
get_file (GFileInfo *info)
{
  return G_FILE (g_file_info_get_attribute_object (info, "standard::file"));
}

static gboolean
is_folder (GFileInfo *info)
{
  return g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY;
}

static GListModel *
list_children (gpointer info, gpointer data)
{
  return is_folder (info) ? lw_folder_list_new (get_file (info)) : NULL;
}

static void
follow_root (LwFilesPanel *self)
{
  g_autofree char *root = NULL;
  g_autofree char *heading = NULL;
  g_autofree char *path = NULL;
  g_autoptr (GFile) folder = NULL;
  g_autoptr (GtkTreeListModel) tree = NULL;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  root = lw_source_map_dup_root (lw_session_get_source_map (lw_panel_get_session (self)));
  lw_panel_set_notice (self,
                       root == NULL ? _ ("Open a project or a program to see its files.") : NULL);
  if (!lw_text_set (&self->root, root))
    return;

  if (root != NULL)
    {
      folder = g_file_new_for_path (root);
      tree = gtk_tree_list_model_new (lw_folder_list_new (folder), FALSE, FALSE, list_children,
                                      NULL, NULL);
      heading = g_filename_display_basename (root);
    }
  path = lw_text_for_display (root);
  gtk_label_set_text (self->heading, heading != NULL ? heading : "");
  lw_widget_set_tooltip (GTK_WIDGET (self->heading), path);
  gtk_single_selection_set_model (self->rows, G_LIST_MODEL (tree));
}

static void
on_activate (LwFilesPanel *self, guint position)
{
  g_autoptr (GtkTreeListRow) row = g_list_model_get_item (G_LIST_MODEL (self->rows), position);
  g_autoptr (GFileInfo) info = gtk_tree_list_row_get_item (row);

  if (is_folder (info))
    gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
  else
    lw_session_reveal (lw_panel_get_session (self), g_file_peek_path (get_file (info)), 0);
}

static gboolean
on_key_pressed (LwFilesPanel *self, guint key)
{
  GtkTreeListRow *row = gtk_single_selection_get_selected_item (self->rows);

  if (row == NULL || (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return GDK_EVENT_PROPAGATE;
  gtk_tree_list_row_set_expanded (row, key == GDK_KEY_Right);
  return GDK_EVENT_STOP;
}

char *
lw_files_panel_dup_selected (LwFilesPanel *self)
{
  GtkTreeListRow *row = gtk_single_selection_get_selected_item (self->rows);
  g_autoptr (GFileInfo) info = row != NULL ? gtk_tree_list_row_get_item (row) : NULL;

  return info != NULL ? g_file_get_path (get_file (info)) : g_strdup (self->root);
}

void
lw_files_panel_expand_selected (LwFilesPanel *self)
{
  GtkTreeListRow *row = gtk_single_selection_get_selected_item (self->rows);

  if (row != NULL)
    gtk_tree_list_row_set_expanded (row, TRUE);
}

static void
show_menu_at (LwFilesPanel *self, double x, double y)
{
  gboolean has_row = gtk_single_selection_get_selected_item (self->rows) != NULL;
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) changes = g_menu_new ();
  g_autoptr (GMenu) paths = g_menu_new ();
  g_autofree char *path = lw_files_panel_dup_selected (self);

  if (path == NULL)
    return;
  if (lw_file_test (path, G_FILE_TEST_IS_DIR))
    g_menu_append (menu, _ ("F_ind in Folder…"), "win.files-find");
  else
    g_menu_append (menu, _ ("_Open"), "win.files-open");
  g_menu_append (changes, _ ("_New File…"), "win.files-new-file::");
  g_menu_append (changes, _ ("New _Folder…"), "win.files-new-folder::");
  if (has_row)
    g_menu_append (changes, _ ("_Rename…"), "win.files-rename::");
  if (has_row && !lw_path_is_far (path))
    g_menu_append (changes, _ ("Move to _Trash"), "win.files-trash");
  g_menu_append (paths, _ ("_Copy Path"), "win.files-copy-path");
  if (has_row)
    g_menu_append (paths, _ ("Copy Re_lative Path"), "win.files-copy-relative-path");
  if (!lw_path_is_far (path))
    g_menu_append (paths, _ ("Open in File _Manager"), "win.files-open-folder");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (changes));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (paths));
  lw_context_menu_show (GTK_WIDGET (self), G_MENU_MODEL (menu), x, y);
}

static void
show_menu (GtkWidget *widget, const char *name, GVariant *parameter)
{
  show_menu_at (LW_FILES_PANEL (widget), 40, 40);
}

/* Beside the rows, the menu is that of the root. */
static void
on_right_click (LwFilesPanel *self, int n_press, double x, double y, GtkGesture *gesture)
{
  GtkWidget *widget = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *expander =
      widget != NULL ? gtk_widget_get_ancestor (widget, GTK_TYPE_TREE_EXPANDER) : NULL;

  if (expander == NULL && widget != NULL &&
      GTK_IS_TREE_EXPANDER (gtk_widget_get_first_child (widget)))
    expander = gtk_widget_get_first_child (widget);
  gtk_single_selection_set_selected (
      self->rows, expander != NULL
                      ? gtk_tree_list_row_get_position (
                            gtk_tree_expander_get_list_row (GTK_TREE_EXPANDER (expander)))
                      : GTK_INVALID_LIST_POSITION);
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  show_menu_at (self, x, y);
}

static void
set_up_row (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *label = g_object_new (GTK_TYPE_INSCRIPTION, "hexpand", TRUE, "text-overflow",
                                   GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *expander =
      g_object_new (GTK_TYPE_TREE_EXPANDER, "child", label, "focusable", FALSE, NULL);

  g_object_bind_property (item, "item", expander, "list-row", G_BINDING_DEFAULT);
  gtk_list_item_set_child (item, expander);
}

static void
bind_row (GtkListItemFactory *factory, GtkListItem *item)
{
  g_autoptr (GFileInfo) info = gtk_tree_list_row_get_item (gtk_list_item_get_item (item));
  g_autofree char *name = lw_text_for_display (g_file_info_get_name (info));
  GtkWidget *label =
      gtk_tree_expander_get_child (GTK_TREE_EXPANDER (gtk_list_item_get_child (item)));

  gtk_inscription_set_text (GTK_INSCRIPTION (label), name);
  lw_widget_toggle_class (label, "dim", *name == '.');
}

static void
lw_files_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  LwFilesPanel *self = LW_FILES_PANEL (panel);

  lw_json_add_string (builder, "root", self->root);
  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->rows)); i++)
    {
      g_autoptr (GtkTreeListRow) row = g_list_model_get_item (G_LIST_MODEL (self->rows), i);
      g_autoptr (GFileInfo) info = gtk_tree_list_row_get_item (row);

      json_builder_begin_object (builder);
      lw_json_add_string (builder, "name", g_file_info_get_name (info));
      lw_json_add_int (builder, "depth", gtk_tree_list_row_get_depth (row));
      lw_json_add_boolean (builder, "folder", is_folder (info));
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static gboolean
lw_files_panel_is_busy (LwPanel *panel)
{
  GListModel *tree = gtk_single_selection_get_model (LW_FILES_PANEL (panel)->rows);

  return tree != NULL &&
         lw_folder_list_is_loading (gtk_tree_list_model_get_model (GTK_TREE_LIST_MODEL (tree)));
}

static void
lw_files_panel_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (lw_files_panel_parent_class)->map (widget);
  follow_root (LW_FILES_PANEL (widget));
}

static void
lw_files_panel_constructed (GObject *object)
{
  LwFilesPanel *self = LW_FILES_PANEL (object);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkWidget *view;

  G_OBJECT_CLASS (lw_files_panel_parent_class)->constructed (object);

  g_signal_connect (factory, "setup", G_CALLBACK (set_up_row), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (bind_row), NULL);
  self->rows =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  view = gtk_list_view_new (GTK_SELECTION_MODEL (self->rows), factory);
  gtk_widget_add_css_class (view, "files");
  lw_widget_set_label (view, _ ("Project files"));
  g_signal_connect_swapped (view, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (view, keys);
  lw_widget_listen (self,
                    g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL),
                    "pressed", G_CALLBACK (on_right_click));
  lw_panel_add_shortcut (self, "Menu|<Shift>F10", "files.menu");

  self->heading =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_START, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->heading), "dim");
  lw_panel_set_toolbar (self, GTK_WIDGET (self->heading));
  lw_panel_set_content (self, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL));
  g_signal_connect_object (lw_panel_get_session (self), "changed-for-long",
                           G_CALLBACK (follow_root), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (lw_panel_get_session (self), "reveal", G_CALLBACK (follow_root), self,
                           G_CONNECT_SWAPPED);
}

static void
lw_files_panel_finalize (GObject *object)
{
  g_free (LW_FILES_PANEL (object)->root);

  G_OBJECT_CLASS (lw_files_panel_parent_class)->finalize (object);
}

static void
lw_files_panel_class_init (LwFilesPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_files_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_files_panel_finalize;
  GTK_WIDGET_CLASS (klass)->map = lw_files_panel_map;
  LW_PANEL_CLASS (klass)->describe = lw_files_panel_describe;
  LW_PANEL_CLASS (klass)->is_busy = lw_files_panel_is_busy;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "files.menu", NULL, show_menu);
}

static void
lw_files_panel_init (LwFilesPanel *self)
{
}
