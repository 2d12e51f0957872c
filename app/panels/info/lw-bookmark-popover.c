#include "panels/info/lw-bookmark-popover.h"

#include <glib/gi18n.h>

#include "panels/base/lw-widget.h"

struct _LwBookmarkPopover
{
  GtkPopover parent_instance;

  LwCudaInfo *info;
  GArray *bookmarks;
  GtkScrolledWindow *list;
  GtkEditable *name;
  GtkLabel *complaint;
};

G_DEFINE_FINAL_TYPE (LwBookmarkPopover, lw_bookmark_popover, GTK_TYPE_POPOVER)

static GtkWidget *
build_row (const LwBookmark *bookmark)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", bookmark->name, "xalign", 0.0,
                                   "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 30, NULL);
  g_autoptr (GVariant) name = g_variant_ref_sink (g_variant_new_string (bookmark->name));
  g_autofree char *tooltip = g_strdup_printf (
      "%s: %s", _ (lw_info_page_get_spec (bookmark->page)->title), bookmark->filter);

  gtk_box_append (GTK_BOX (row),
                  g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, "hexpand",
                                TRUE, "tooltip-text", tooltip, "action-target", name, "action-name",
                                "bookmark.open", NULL));
  if (bookmark->english == NULL)
    {
      g_autofree char *text = g_strdup_printf (_ ("Delete %s"), bookmark->name);
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-delete-symbolic",
                                        "has-frame", FALSE, "tooltip-text", text, "action-target",
                                        name, "action-name", "bookmark.delete", NULL);

      lw_widget_set_label (button, text);
      gtk_box_append (GTK_BOX (row), button);
    }
  return row;
}

static void
fill (LwBookmarkPopover *self)
{
  GtkWidget *rows = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  for (guint i = 0; i < self->bookmarks->len; i++)
    gtk_box_append (GTK_BOX (rows), build_row (&g_array_index (self->bookmarks, LwBookmark, i)));
  gtk_scrolled_window_set_child (self->list, rows);
  gtk_editable_set_text (self->name, "");
  gtk_widget_set_visible (GTK_WIDGET (self->complaint), FALSE);
}

static void
open_bookmark (GtkWidget *widget, const char *action, GVariant *name)
{
  LwBookmarkPopover *self = LW_BOOKMARK_POPOVER (widget);
  const LwBookmark *bookmark =
      lw_bookmarks_find (self->bookmarks, g_variant_get_string (name, NULL));

  gtk_popover_popdown (GTK_POPOVER (self));
  if (bookmark != NULL)
    lw_cuda_info_go_to (self->info, bookmark->page, bookmark->filter);
}

static void
delete_bookmark (GtkWidget *widget, const char *action, GVariant *name)
{
  LwBookmarkPopover *self = LW_BOOKMARK_POPOVER (widget);

  lw_bookmarks_remove (self->bookmarks, g_variant_get_string (name, NULL));
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
add_bookmark (LwBookmarkPopover *self)
{
  LwInfoPage page = lw_cuda_info_get_page (self->info);
  const LwInfoQuery *query = lw_cuda_info_get_query (self->info, page);
  g_autoptr (GError) error = NULL;

  if (query->error == NULL && lw_bookmarks_add (self->bookmarks, gtk_editable_get_text (self->name),
                                                page, query->text, &error))
    {
      gtk_popover_popdown (GTK_POPOVER (self));
      return;
    }

  gtk_label_set_text (self->complaint, error != NULL ? error->message : query->error);
  gtk_widget_set_visible (GTK_WIDGET (self->complaint), TRUE);
}

GtkWidget *
lw_bookmark_popover_new (LwCudaInfo *info, GArray *bookmarks)
{
  LwBookmarkPopover *self = g_object_new (LW_TYPE_BOOKMARK_POPOVER, NULL);

  self->info = g_object_ref (info);
  self->bookmarks = g_array_ref (bookmarks);
  return GTK_WIDGET (self);
}

static void
lw_bookmark_popover_show (GtkWidget *widget)
{
  fill (LW_BOOKMARK_POPOVER (widget));
  GTK_WIDGET_CLASS (lw_bookmark_popover_parent_class)->show (widget);
}

static void
lw_bookmark_popover_finalize (GObject *object)
{
  g_object_unref (LW_BOOKMARK_POPOVER (object)->info);
  g_array_unref (LW_BOOKMARK_POPOVER (object)->bookmarks);

  G_OBJECT_CLASS (lw_bookmark_popover_parent_class)->finalize (object);
}

static void
lw_bookmark_popover_class_init (LwBookmarkPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_bookmark_popover_finalize;
  widget_class->show = lw_bookmark_popover_show;

  gtk_widget_class_install_action (widget_class, "bookmark.open", "s", open_bookmark);
  gtk_widget_class_install_action (widget_class, "bookmark.delete", "s", delete_bookmark);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/panels/info/lw-bookmark-popover.ui");
  gtk_widget_class_bind_template_child (widget_class, LwBookmarkPopover, list);
  gtk_widget_class_bind_template_child (widget_class, LwBookmarkPopover, name);
  gtk_widget_class_bind_template_child (widget_class, LwBookmarkPopover, complaint);
  gtk_widget_class_bind_template_callback (widget_class, add_bookmark);
}

static void
lw_bookmark_popover_init (LwBookmarkPopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lw_widget_set_label (self->name, _ ("Bookmark Name"));
}
