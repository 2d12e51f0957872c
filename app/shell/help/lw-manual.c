#include "shell/help/lw-manual.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file.h"
#include "core/base/lw-text.h"
#include "shell/help/lw-markdown.h"

#define FIRST_PAGE "walk-through.md"
/* Of a row of the contents. */
#define PAGE_TEXT "lw-text"

struct _LwManual
{
  AdwWindow parent_instance;

  GtkListBox *contents;
  GtkScrolledWindow *scroller;
  AdwClamp *clamp;

  char *folder;
  GHashTable *rows; /* by the name of the page's file */
  char *anchor;     /* to scroll to, once the page has its size */
};

G_DEFINE_FINAL_TYPE (LwManual, lw_manual, ADW_TYPE_WINDOW)

static gboolean
scroll_to_anchor (GtkWidget *page, GdkFrameClock *clock, gpointer data)
{
  LwManual *self = data;
  GtkWidget *heading = lw_markdown_find_heading (LW_MARKDOWN (page), self->anchor);
  graphene_rect_t bounds;

  if (gtk_widget_get_height (page) == 0)
    return G_SOURCE_CONTINUE;
  if (heading != NULL && gtk_widget_compute_bounds (heading, page, &bounds))
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller),
                              bounds.origin.y);
  return G_SOURCE_REMOVE;
}

/* @target is "PAGE", "PAGE#ANCHOR", "#ANCHOR" or a URI. */
static void
follow (LwManual *self, const char *target)
{
  g_auto (GStrv) parts = g_strsplit (target, "#", 2);
  GtkListBoxRow *row = parts[0] != NULL ? g_hash_table_lookup (self->rows, parts[0]) : NULL;

  if (g_uri_peek_scheme (target) != NULL)
    {
      gtk_show_uri (GTK_WINDOW (self), target, GDK_CURRENT_TIME);
      return;
    }

  if (row != NULL)
    {
      gtk_widget_grab_focus (GTK_WIDGET (row));
      gtk_list_box_select_row (self->contents, row);
    }
  if (g_strv_length (parts) == 2)
    {
      lw_text_set (&self->anchor, parts[1]);
      gtk_widget_add_tick_callback (adw_clamp_get_child (self->clamp), scroll_to_anchor, self,
                                    NULL);
    }
}

static gboolean
release (gpointer page)
{
  g_object_unref (page);
  return G_SOURCE_REMOVE;
}

static void
on_page_selected (LwManual *self, GtkListBoxRow *row)
{
  GtkWidget *old = adw_clamp_get_child (self->clamp);
  LwMarkdown *page;

  if (row == NULL)
    return;

  /* It may be in the middle of a click on one of its links. */
  if (old != NULL)
    g_idle_add (release, g_object_ref (old));
  page = lw_markdown_new (g_object_get_data (G_OBJECT (row), PAGE_TEXT), self->folder);
  g_signal_connect_object (page, "follow", G_CALLBACK (follow), self, G_CONNECT_SWAPPED);
  adw_clamp_set_child (self->clamp, GTK_WIDGET (page));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

/* A page begins with its title. */
static void
add_page (LwManual *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autofree char *text = NULL;
  g_autofree char *title = NULL;
  GtkWidget *row;

  if (!g_str_has_suffix (name, ".md") || !g_file_get_contents (path, &text, NULL, NULL) ||
      !g_utf8_validate (text, -1, NULL) || !g_str_has_prefix (text, "# "))
    return;

  title = g_strndup (text + 2, strcspn (text + 2, "\r\n"));
  row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child",
                      g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, NULL), NULL);
  g_object_set_data_full (G_OBJECT (row), PAGE_TEXT, g_steal_pointer (&text), g_free);
  g_hash_table_insert (self->rows, g_strdup (name), row);
  gtk_list_box_append (self->contents, row);
}

static int
compare_titles (GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
  return g_ascii_strcasecmp (g_object_get_data (G_OBJECT (a), PAGE_TEXT),
                             g_object_get_data (G_OBJECT (b), PAGE_TEXT));
}

static LwManual *
find_open (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (LW_IS_MANUAL (window->data))
      return window->data;
  return NULL;
}

/* A build tree has a link to the pages in the same place. */
static LwManual *
create (GtkWindow *parent, GError **error)
{
  g_autofree char *folder = lw_file_beside_program ("../share/doc/lanewise");
  g_autoptr (GDir) pages = g_dir_open (folder, 0, NULL);
  LwManual *self;

  if (pages == NULL)
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("The manual is not installed in “%s”."), folder);
      return NULL;
    }

  self = g_object_new (LW_TYPE_MANUAL, "transient-for", parent, NULL);
  self->folder = g_steal_pointer (&folder);
  for (const char *name; (name = g_dir_read_name (pages)) != NULL;)
    add_page (self, name);
  gtk_list_box_set_sort_func (self->contents, compare_titles, NULL, NULL);
  follow (self, FIRST_PAGE);
  return self;
}

gboolean
lw_manual_show (GtkWindow *parent, GError **error)
{
  LwManual *self = find_open ();

  if (self == NULL && (self = create (parent, error)) == NULL)
    return FALSE;
  gtk_window_present (GTK_WINDOW (self));
  return TRUE;
}

static void
lw_manual_dispose (GObject *object)
{
  LwManual *self = LW_MANUAL (object);

  if (self->contents != NULL)
    g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->contents), self);

  G_OBJECT_CLASS (lw_manual_parent_class)->dispose (object);
}

static void
lw_manual_finalize (GObject *object)
{
  LwManual *self = LW_MANUAL (object);

  g_hash_table_unref (self->rows);
  g_free (self->folder);
  g_free (self->anchor);

  G_OBJECT_CLASS (lw_manual_parent_class)->finalize (object);
}

static void
lw_manual_class_init (LwManualClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_manual_dispose;
  G_OBJECT_CLASS (klass)->finalize = lw_manual_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/lanewise/Lanewise/shell/help/lw-manual.ui");
  gtk_widget_class_bind_template_child (widget_class, LwManual, contents);
  gtk_widget_class_bind_template_child (widget_class, LwManual, scroller);
  gtk_widget_class_bind_template_child (widget_class, LwManual, clamp);
  gtk_widget_class_bind_template_callback (widget_class, on_page_selected);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
lw_manual_init (LwManual *self)
{
  self->rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}
