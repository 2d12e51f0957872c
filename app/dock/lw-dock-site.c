/* Holds a window's tree of groups, takes dragged tabs, and shows where they would land. */

#include "dock/lw-dock-private.h"

#define GUIDE_SIZE 32
#define GUIDE_PITCH 36
#define EDGE_BAND 0.2F    /* of a group: a drop this near its edge splits it */
#define OUTER_SHARE 0.25F /* of the site: what a group along its edge gets */

/* The sides are in the order of GtkPositionType. */
enum
{
  GUIDE_GROUP_SIDES = 0,
  GUIDE_SITE_SIDES = 4,
  GUIDE_JOIN = 8,
  N_GUIDES
};

typedef struct
{
  LwDockGroup *group;
  int guide;
  guint index; /* among the group's tabs, when joining it */
  graphene_rect_t preview;
} Landing;

struct _LwDockSite
{
  GtkWidget parent_instance;

  LwDockArea *area;
  GtkWidget *preview;
  GtkWidget *guides[N_GUIDES];
  graphene_point_t pointer;
};

G_DEFINE_FINAL_TYPE (LwDockSite, lw_dock_site, GTK_TYPE_WIDGET)

static graphene_rect_t
get_bounds (LwDockSite *self, gpointer widget)
{
  graphene_rect_t bounds;

  return gtk_widget_compute_bounds (widget, GTK_WIDGET (self), &bounds) ? bounds
                                                                        : *graphene_rect_zero ();
}

static LwDockGroup *
find_group (LwDockSite *self, GtkWidget *node)
{
  while (LW_IS_DOCK_SPLIT (node))
    {
      graphene_rect_t end = get_bounds (self, gtk_widget_get_last_child (node));

      node = graphene_rect_contains_point (&end, &self->pointer)
                 ? gtk_widget_get_last_child (node)
                 : gtk_widget_get_first_child (node);
    }
  return LW_DOCK_GROUP (node);
}

/* A cross in the middle of the group, and one guide at each edge of the site. */
static graphene_rect_t
get_guide_bounds (LwDockSite *self, LwDockGroup *group, int guide)
{
  static const graphene_point_t directions[] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
  gboolean is_outer = guide >= GUIDE_SITE_SIDES && guide != GUIDE_JOIN;
  graphene_rect_t around = get_bounds (self, is_outer ? (gpointer) self : group);
  graphene_point_t center;

  graphene_rect_get_center (&around, &center);
  if (guide != GUIDE_JOIN)
    {
      center.x +=
          directions[guide % 4].x * (is_outer ? around.size.width / 2 - GUIDE_SIZE : GUIDE_PITCH);
      center.y += directions[guide % 4].y *
                  (is_outer ? around.size.height / 2 - 1.5F * GUIDE_SIZE : GUIDE_PITCH);
    }
  return GRAPHENE_RECT_INIT (center.x - GUIDE_SIZE / 2.0F, center.y - GUIDE_SIZE / 2.0F, GUIDE_SIZE,
                             GUIDE_SIZE);
}

static graphene_rect_t
slice (graphene_rect_t box, GtkPositionType side, float share)
{
  if (side == GTK_POS_RIGHT)
    box.origin.x += box.size.width * (1 - share);
  if (side == GTK_POS_BOTTOM)
    box.origin.y += box.size.height * (1 - share);
  if (side == GTK_POS_LEFT || side == GTK_POS_RIGHT)
    box.size.width *= share;
  else
    box.size.height *= share;
  return box;
}

static int
find_guide (LwDockSite *self, LwDockGroup *group)
{
  for (int guide = 0; guide < N_GUIDES; guide++)
    {
      graphene_rect_t bounds = get_guide_bounds (self, group, guide);

      if (graphene_rect_contains_point (&bounds, &self->pointer))
        return guide;
    }
  for (GtkPositionType side = GTK_POS_LEFT; side <= GTK_POS_BOTTOM; side++)
    {
      graphene_rect_t band = slice (get_bounds (self, group), side, EDGE_BAND);

      if (graphene_rect_contains_point (&band, &self->pointer))
        return GUIDE_GROUP_SIDES + (int) side;
    }
  return GUIDE_JOIN;
}

static Landing
find_landing (LwDockSite *self)
{
  LwDockGroup *group = find_group (self, gtk_widget_get_first_child (GTK_WIDGET (self)));
  Landing landing = { group, GUIDE_JOIN, 0, get_bounds (self, group->header) };

  if (graphene_rect_contains_point (&landing.preview, &self->pointer))
    {
      for (; landing.index < group->tabs->len; landing.index++)
        {
          graphene_rect_t tab = get_bounds (self, g_ptr_array_index (group->tabs, landing.index));

          if (self->pointer.x < tab.origin.x + tab.size.width * 0.6F)
            break;
          landing.preview.origin.x = tab.origin.x + tab.size.width;
        }
      landing.preview.size.width = 4;
      return landing;
    }

  landing.guide = find_guide (self, group);
  if (!g_ptr_array_find (group->tabs, self->area->dragged, &landing.index))
    landing.index = group->tabs->len;
  if (landing.guide == GUIDE_JOIN)
    landing.preview = get_bounds (self, group);
  else if (landing.guide >= GUIDE_SITE_SIDES)
    landing.preview = slice (get_bounds (self, self), landing.guide % 4, OUTER_SHARE);
  else
    landing.preview = slice (get_bounds (self, group), landing.guide % 4, 0.5F);
  return landing;
}

static void
place (GtkWidget *child, graphene_rect_t box)
{
  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
  gtk_widget_size_allocate (child,
                            &(GtkAllocation){ (int) box.origin.x, (int) box.origin.y,
                                              (int) box.size.width, (int) box.size.height },
                            -1);
}

static void
lw_dock_site_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LwDockSite *self = LW_DOCK_SITE (widget);
  Landing landing;

  place (gtk_widget_get_first_child (widget),
         GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height));
  if (!gtk_widget_get_visible (self->preview))
    return;

  landing = find_landing (self);
  place (self->preview, landing.preview);
  for (int guide = 0; guide < N_GUIDES; guide++)
    place (self->guides[guide], get_guide_bounds (self, landing.group, guide));
}

static void
show_guides (LwDockSite *self, gboolean visible)
{
  gtk_widget_set_visible (self->preview, visible);
  for (int guide = 0; guide < N_GUIDES; guide++)
    gtk_widget_set_visible (self->guides[guide], visible);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static GdkDragAction
on_motion (LwDockSite *self, double x, double y)
{
  self->pointer = GRAPHENE_POINT_INIT ((float) x, (float) y);
  show_guides (self, TRUE);
  return GDK_ACTION_MOVE;
}

static void
on_leave (LwDockSite *self)
{
  show_guides (self, FALSE);
}

static gboolean
on_drop (LwDockSite *self, const GValue *value, double x, double y)
{
  LwDockTab *tab = g_value_get_object (value);
  Landing landing;

  self->pointer = GRAPHENE_POINT_INIT ((float) x, (float) y);
  landing = find_landing (self);
  show_guides (self, FALSE);
  if (tab->group == NULL)
    return FALSE;

  if (landing.guide < GUIDE_SITE_SIDES)
    landing.group =
        lw_dock_area_split (self->area, GTK_WIDGET (landing.group), landing.guide % 4, 0.5);
  else if (landing.guide != GUIDE_JOIN)
    landing.group = lw_dock_area_split (self->area, gtk_widget_get_first_child (GTK_WIDGET (self)),
                                        landing.guide % 4, OUTER_SHARE);
  tab->is_settled = TRUE;
  /* Within its own group, a tab only changes the order, or its drag is called off. */
  if (landing.group != tab->group)
    lw_dock_area_emit_arranged (self->area);
  lw_dock_group_insert (landing.group, tab, landing.index);
  lw_dock_area_focus (self->area, tab->page);
  return TRUE;
}

GtkWidget *
lw_dock_site_new (LwDockArea *area, GtkWidget *node)
{
  LwDockSite *self = g_object_new (LW_TYPE_DOCK_SITE, NULL);

  self->area = area;
  gtk_widget_insert_after (node, GTK_WIDGET (self), NULL);
  return GTK_WIDGET (self);
}

LwDockArea *
lw_dock_node_get_area (GtkWidget *node)
{
  return LW_DOCK_SITE (gtk_widget_get_ancestor (node, LW_TYPE_DOCK_SITE))->area;
}

static void
lw_dock_site_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_last_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (lw_dock_site_parent_class)->dispose (object);
}

static void
lw_dock_site_class_init (LwDockSiteClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_dock_site_dispose;
  GTK_WIDGET_CLASS (klass)->size_allocate = lw_dock_site_size_allocate;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "docksite");
}

static GtkWidget *
add_overlay (LwDockSite *self, const char *css_name, const char *name)
{
  GtkWidget *widget = g_object_new (GTK_TYPE_BOX, "css-name", css_name, "name", name, "visible",
                                    FALSE, "can-target", FALSE, NULL);

  gtk_widget_set_parent (widget, GTK_WIDGET (self));
  return widget;
}

static void
lw_dock_site_init (LwDockSite *self)
{
  static const char *const names[N_GUIDES] = { "split-left",   "split-right", "split-top",
                                               "split-bottom", "edge-left",   "edge-right",
                                               "edge-top",     "edge-bottom", "join-group" };
  GtkEventController *target =
      GTK_EVENT_CONTROLLER (gtk_drop_target_new (LW_TYPE_DOCK_TAB, GDK_ACTION_MOVE));

  self->preview = add_overlay (self, "dockpreview", "drop-preview");
  for (int guide = 0; guide < N_GUIDES; guide++)
    self->guides[guide] = add_overlay (self, "dockguide", names[guide]);

  gtk_event_controller_set_propagation_phase (target, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (target, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (target, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), target);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_size_request (GTK_WIDGET (self), 200, 120);
}
