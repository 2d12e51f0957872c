#include "shell/window/lw-start-page.h"

#include <glib/gi18n.h>

#include "core/base/lw-words.h"
#include "core/project/lw-project.h"

#define MAX_RECENT 5

struct _LwStartPage
{
  AdwBin parent_instance;

  GtkListBox *choices;
  GtkListBox *recent;
};

G_DEFINE_FINAL_TYPE (LwStartPage, lw_start_page, ADW_TYPE_BIN)

/* To show: with “~” for the home folder. */
char *
lw_start_page_shorten (const char *path)
{
  g_autofree char *home = g_strconcat (g_get_home_dir (), "/", NULL);
  g_autofree char *shortened = g_str_has_prefix (path, home)
                                   ? g_strconcat ("~/", path + strlen (home), NULL)
                                   : g_strdup (path);

  return g_filename_display_name (shortened);
}

static GtkWidget *
new_line (const char *text, const char *css_class)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                       PANGO_ELLIPSIZE_END, "css-classes", (const char *[]){ css_class, NULL },
                       NULL);
}

/* Not an AdwActionRow, whose labels wrap: GTK then lays each out a hundred times to find a size. */
static GtkActionable *
add_row (GtkListBox *list, const char *icon, const char *title, const char *subtitle)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 3, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", grid, NULL);

  gtk_grid_attach (grid, gtk_image_new_from_icon_name (icon), 0, 0, 1, 2);
  gtk_grid_attach (grid, new_line (title, "title"), 1, 0, 1, 1);
  gtk_grid_attach (grid, new_line (subtitle, "subtitle"), 1, 1, 1, 1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, subtitle, -1);
  gtk_list_box_append (list, row);
  return GTK_ACTIONABLE (row);
}

void
lw_start_page_set_recent (LwStartPage *self, char **paths)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->recent, 0)) != NULL;)
    gtk_list_box_remove (self->recent, GTK_WIDGET (row));

  for (guint i = 0; i < MAX_RECENT && paths[i] != NULL; i++)
    {
      g_autofree char *name = g_filename_display_basename (paths[i]);
      g_autofree char *place = lw_start_page_shorten (paths[i]);
      g_autofree char *target = lw_bytes_to_text (paths[i]);
      const char *icon = lw_project_is_project_path (paths[i]) ? "folder-symbolic"
                         : g_str_has_suffix (name, ".nvcudmp") ? "drive-harddisk-symbolic"
                                                               : "system-run-symbolic";
      GtkActionable *row = add_row (self->recent, icon, name, place);

      gtk_widget_set_tooltip_text (GTK_WIDGET (row), place);
      gtk_actionable_set_action_target (row, "s", target);
      gtk_actionable_set_action_name (row, "win.open");
    }
}

static void
lw_start_page_class_init (LwStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/window/lw-start-page.ui");
  gtk_widget_class_bind_template_child (widget_class, LwStartPage, choices);
  gtk_widget_class_bind_template_child (widget_class, LwStartPage, recent);
}

static void
lw_start_page_init (LwStartPage *self)
{
  static const struct
  {
    const char *action;
    const char *icon;
    const char *title;
    const char *subtitle;
  } choices[] = {
    { "win.open-program", "system-run-symbolic", N_ ("Open a Program…"),
      N_ ("Built with nvcc -g -G") },
    { "win.open-dump", "drive-harddisk-symbolic", N_ ("Open a GPU Dump…"),
      N_ ("See why a kernel crashed, without a GPU") },
    { "win.open-folder", "folder-symbolic", N_ ("Open a Project Folder…"),
      N_ ("Including folders with .vscode/launch.json") },
    { "win.new-cuda-project", "document-new-symbolic", N_ ("New CUDA Project…"),
      N_ ("A small program, ready to build") },
    { "win.demo", "media-playback-start-symbolic", N_ ("Try the Demo"),
      N_ ("A diverged warp, with every dock filled") },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    gtk_actionable_set_action_name (
        add_row (self->choices, choices[i].icon, _ (choices[i].title), _ (choices[i].subtitle)),
        choices[i].action);
}
