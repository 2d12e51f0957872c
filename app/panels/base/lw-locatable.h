#pragma once

#include <gtk/gtk.h>

/* Lets a script find where something is on screen, so that a real pointer can be sent there.
 * Labels, cells and named widgets are found without it; a widget that draws its own parts
 * implements it. */
#define LW_TYPE_LOCATABLE (lw_locatable_get_type ())
G_DECLARE_INTERFACE (LwLocatable, lw_locatable, LW, LOCATABLE, GtkWidget)

struct _LwLocatableInterface
{
  GTypeInterface parent_interface;

  /* @bounds are in the widget's coordinates. */
  gboolean (*locate) (LwLocatable *self, const char *name, graphene_rect_t *bounds);
};

gboolean lw_locate (GtkWidget *root, const char *name, graphene_point_t *center);
gboolean
lw_locate_in_text (GtkWidget *owner, GtkTextView *view, const char *text, graphene_rect_t *bounds);
