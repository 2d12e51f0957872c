#include "panels/base/lw-locatable.h"

G_DEFINE_INTERFACE (LwLocatable, lw_locatable, GTK_TYPE_WIDGET)

static void
lw_locatable_default_init (LwLocatableInterface *iface)
{
}

static gboolean
is_called (GtkWidget *widget, const char *name)
{
  return g_strcmp0 (gtk_widget_get_name (widget), name) == 0 ||
         (GTK_IS_LABEL (widget) && g_str_equal (gtk_label_get_text (GTK_LABEL (widget)), name)) ||
         (GTK_IS_INSCRIPTION (widget) &&
          g_strcmp0 (gtk_inscription_get_text (GTK_INSCRIPTION (widget)), name) == 0);
}

/* From the coordinates of @widget to those of its window's surface, through any popovers. */
static gboolean
to_window (GtkWidget *widget, graphene_point_t *point)
{
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_point_t inner = *point;
  double x;
  double y;

  if (!gtk_widget_compute_point (widget, GTK_WIDGET (native), &inner, point))
    return FALSE;

  gtk_native_get_surface_transform (native, &x, &y);
  for (GdkSurface *surface = gtk_native_get_surface (native); GDK_IS_POPUP (surface);
       surface = gdk_popup_get_parent (GDK_POPUP (surface)))
    {
      x += gdk_popup_get_position_x (GDK_POPUP (surface));
      y += gdk_popup_get_position_y (GDK_POPUP (surface));
    }

  point->x += (float) x;
  point->y += (float) y;
  return TRUE;
}

/* Finds the first thing on screen under @root with that text or name. */
gboolean
lw_locate (GtkWidget *root, const char *name, graphene_point_t *center)
{
  graphene_rect_t bounds;

  if (!gtk_widget_get_mapped (root))
    return FALSE;

  if ((LW_IS_LOCATABLE (root) &&
       LW_LOCATABLE_GET_IFACE (root)->locate (LW_LOCATABLE (root), name, &bounds)) ||
      (is_called (root, name) && gtk_widget_compute_bounds (root, root, &bounds)))
    {
      graphene_rect_get_center (&bounds, center);
      return to_window (root, center);
    }

  /* Backwards first for popovers, which are on top of what they belong to. */
  for (GtkWidget *child = gtk_widget_get_last_child (root); child != NULL;
       child = gtk_widget_get_prev_sibling (child))
    if (GTK_IS_POPOVER (child) && lw_locate (child, name, center))
      return TRUE;
  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (!GTK_IS_POPOVER (child) && lw_locate (child, name, center))
      return TRUE;
  return FALSE;
}

/* For a locatable @owner of @view: finds the last place with @text, if that is in sight. */
gboolean
lw_locate_in_text (GtkWidget *owner, GtkTextView *view, const char *text, graphene_rect_t *bounds)
{
  GtkTextIter iter;
  GdkRectangle area;
  GdkRectangle visible;

  gtk_text_buffer_get_end_iter (gtk_text_view_get_buffer (view), &iter);
  if (!gtk_text_iter_backward_search (&iter, text, GTK_TEXT_SEARCH_TEXT_ONLY, &iter, NULL, NULL))
    return FALSE;

  gtk_text_view_get_iter_location (view, &iter, &area);
  gtk_text_view_get_visible_rect (view, &visible);
  if (!gdk_rectangle_intersect (&area, &visible, NULL))
    return FALSE;

  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, area.x, area.y, &area.x,
                                         &area.y);
  graphene_size_init (&bounds->size, (float) area.width, (float) area.height);
  return gtk_widget_compute_point (GTK_WIDGET (view), owner,
                                   &GRAPHENE_POINT_INIT ((float) area.x, (float) area.y),
                                   &bounds->origin);
}
