#include "dock/lw-dock-area.h"

struct _LwDockArea
{
  GtkWidget parent_instance;

  GtkWidget *root;
  GtkWidget *top;
  GtkWidget *bottom;
  GtkWidget *bottom_pair;
  GtkWidget *groups[LW_N_DOCK_PLACES];
  gboolean is_laid_out;
};

enum
{
  CLOSE_REQUEST,
  PAGE_REMOVED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwDockArea, lw_dock_area, GTK_TYPE_WIDGET)

static GtkNotebook *
find_group (LwDockArea *self, GtkWidget *page)
{
  for (guint i = 0; i < LW_N_DOCK_PLACES; i++)
    if (gtk_notebook_page_num (GTK_NOTEBOOK (self->groups[i]), page) >= 0)
      return GTK_NOTEBOOK (self->groups[i]);
  return NULL;
}

/* @id names the page in saved layouts. */
void
lw_dock_area_add (
    LwDockArea *self, GtkWidget *page, const char *id, const char *title, LwDockPlace place)
{
  gtk_notebook_append_page (GTK_NOTEBOOK (self->groups[place]), page, gtk_label_new (title));
}

void
lw_dock_area_remove (LwDockArea *self, GtkWidget *page)
{
  g_autoptr (GtkWidget) held = g_object_ref (page);
  GtkNotebook *group = find_group (self, page);

  gtk_notebook_remove_page (group, gtk_notebook_page_num (group, page));
  g_signal_emit (self, signals[PAGE_REMOVED], 0, page);
}

gboolean
lw_dock_area_contains (LwDockArea *self, GtkWidget *page)
{
  return find_group (self, page) != NULL;
}

/* Brings the page's tab to the front. */
void
lw_dock_area_present (LwDockArea *self, GtkWidget *page)
{
  GtkNotebook *group = find_group (self, page);

  gtk_notebook_set_current_page (group, gtk_notebook_page_num (group, page));
}

void
lw_dock_area_set_title (LwDockArea *self, GtkWidget *page, const char *title)
{
  gtk_notebook_set_tab_label_text (find_group (self, page), page, title);
}

static void
lw_dock_area_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LwDockArea *self = LW_DOCK_AREA (widget);

  if (!self->is_laid_out)
    {
      self->is_laid_out = TRUE;
      gtk_paned_set_position (GTK_PANED (self->root), height * 67 / 100);
      gtk_paned_set_position (GTK_PANED (self->top), width * 58 / 100);
      gtk_paned_set_position (GTK_PANED (self->bottom), width * 58 / 100);
      gtk_paned_set_position (GTK_PANED (self->bottom_pair), width * 31 / 100);
    }
  gtk_widget_measure (self->root, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
  gtk_widget_allocate (self->root, width, height, baseline, NULL);
}

/* A notebook that loses its pages outside a window trips over the missing keyboard focus. */
static void
lw_dock_area_unroot (GtkWidget *widget)
{
  LwDockArea *self = LW_DOCK_AREA (widget);

  for (guint i = 0; i < LW_N_DOCK_PLACES; i++)
    while (gtk_notebook_get_n_pages (GTK_NOTEBOOK (self->groups[i])) > 0)
      gtk_notebook_remove_page (GTK_NOTEBOOK (self->groups[i]), -1);

  GTK_WIDGET_CLASS (lw_dock_area_parent_class)->unroot (widget);
}

static void
lw_dock_area_dispose (GObject *object)
{
  g_clear_pointer (&LW_DOCK_AREA (object)->root, gtk_widget_unparent);

  G_OBJECT_CLASS (lw_dock_area_parent_class)->dispose (object);
}

static void
lw_dock_area_class_init (LwDockAreaClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_dock_area_dispose;
  GTK_WIDGET_CLASS (klass)->unroot = lw_dock_area_unroot;
  GTK_WIDGET_CLASS (klass)->size_allocate = lw_dock_area_size_allocate;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "dockarea");

  signals[CLOSE_REQUEST] = g_signal_new ("close-request", G_TYPE_FROM_CLASS (klass),
                                         G_SIGNAL_RUN_LAST, 0, g_signal_accumulator_true_handled,
                                         NULL, NULL, G_TYPE_BOOLEAN, 1, GTK_TYPE_WIDGET);
  signals[PAGE_REMOVED] =
      g_signal_new ("page-removed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, GTK_TYPE_WIDGET);
}

static GtkWidget *
split (GtkOrientation orientation, GtkWidget *start, GtkWidget *end)
{
  return g_object_new (GTK_TYPE_PANED, "orientation", orientation, "start-child", start,
                       "end-child", end, "wide-handle", TRUE, NULL);
}

static void
lw_dock_area_init (LwDockArea *self)
{
  for (guint i = 0; i < LW_N_DOCK_PLACES; i++)
    self->groups[i] =
        g_object_new (GTK_TYPE_NOTEBOOK, "scrollable", TRUE, "show-border", FALSE, NULL);

  self->top = split (GTK_ORIENTATION_HORIZONTAL, self->groups[LW_DOCK_DOCUMENTS],
                     self->groups[LW_DOCK_RIGHT]);
  self->bottom_pair = split (GTK_ORIENTATION_HORIZONTAL, self->groups[LW_DOCK_BOTTOM_LEFT],
                             self->groups[LW_DOCK_BOTTOM_MIDDLE]);
  self->bottom =
      split (GTK_ORIENTATION_HORIZONTAL, self->bottom_pair, self->groups[LW_DOCK_BOTTOM_RIGHT]);
  self->root = split (GTK_ORIENTATION_VERTICAL, self->top, self->bottom);
  gtk_widget_set_parent (self->root, GTK_WIDGET (self));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}
