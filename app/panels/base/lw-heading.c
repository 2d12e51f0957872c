#include "panels/base/lw-heading.h"

#include <adwaita.h>

static GtkSizeRequestMode
get_request_mode (GtkWidget *self)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* A scrolled window by itself measures its child at that one's natural width. */
static void
measure (GtkWidget *self,
         GtkOrientation orientation,
         int for_size,
         int *minimum,
         int *natural,
         int *minimum_baseline,
         int *natural_baseline)
{
  GtkWidget *scroller = gtk_widget_get_first_child (self);
  GtkWidget *viewport = gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (scroller));
  int limit = gtk_scrolled_window_get_max_content_height (GTK_SCROLLED_WINDOW (scroller));
  int height;

  gtk_widget_measure (scroller, orientation, -1, minimum, natural, NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    return;
  gtk_widget_measure (gtk_viewport_get_child (GTK_VIEWPORT (viewport)), orientation, for_size, NULL,
                      &height, NULL, NULL);
  *natural = MAX (*minimum, limit >= 0 ? MIN (height, limit) : height);
}

static void
allocate (GtkWidget *self, int width, int height, int baseline)
{
  gtk_widget_allocate (gtk_widget_get_first_child (self), width, height, baseline, NULL);
}

GtkWidget *
lw_heading_new (GtkWidget *child, int max_height)
{
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy",
                                      GTK_POLICY_NEVER, "max-content-height", max_height, NULL);
  GtkWidget *self = g_object_new (ADW_TYPE_BIN, "child", scroller, NULL);

  gtk_widget_set_layout_manager (self, gtk_custom_layout_new (get_request_mode, measure, allocate));
  return self;
}
