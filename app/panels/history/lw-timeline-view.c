/* A Timeline as a widget: scrolling, the pointer and the keyboard. */

#include <glib/gi18n.h>
#include <math.h>

#include "panels/base/lw-locatable.h"
#include "panels/base/lw-widget.h"
#include "panels/history/lw-timeline-view-private.h"

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwTimelineView,
                               lw_timeline_view,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

static guint
get_steps_back (LwTimelineView *self)
{
  return lw_history_get_steps_back (lw_model_get_inferior (self->timeline));
}

/* The stop that is shown is brought into sight, but only when it changes. */
static void
fit_adjustment (LwTimelineView *self, gboolean must_follow)
{
  const LwView *shown = lw_inferior_get_shown_view (lw_model_get_inferior (self->timeline));
  double count = lw_timeline_get_count (self->timeline);
  double room =
      floorf ((gtk_widget_get_width (GTK_WIDGET (self)) - LW_TIMELINE_MARGIN) / LW_TIMELINE_STEP);
  double page = CLAMP (room, MIN (count, 1), count);

  gtk_adjustment_configure (self->adjustment,
                            MIN (gtk_adjustment_get_value (self->adjustment), count - page), 0,
                            count, 1, page, page);
  if (shown != NULL && (must_follow || shown->stop_id != self->followed))
    {
      gtk_adjustment_clamp_page (self->adjustment, count - 1 - get_steps_back (self),
                                 count - get_steps_back (self));
      self->followed = shown->stop_id;
    }
  gtk_widget_set_child_visible (self->scrollbar, page < count);
}

static void
on_changed (LwTimelineView *self)
{
  g_autofree char *description = lw_timeline_get_count (self->timeline) > 0
                                     ? lw_timeline_explain (self->timeline, get_steps_back (self),
                                                            lw_timeline_get_lane (self->timeline))
                                     : g_strdup ("");

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  fit_adjustment (self, FALSE);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* In a lane without a thread, or at a stop of another warp, the focus stays where it was then. */
static void
go_to (LwTimelineView *self, guint steps_back, guint lane)
{
  g_autofree char *place = NULL;
  LwTimelineStep step;

  lw_timeline_read_step (self->timeline, steps_back, &step);
  place = step.cells[lane].look != LW_LANE_LOOK_ABSENT ? g_strdup_printf ("%u %u", steps_back, lane)
                                                       : g_strdup_printf ("%u", steps_back);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.go-to-stop", "s", place);
}

static void
on_pressed (LwTimelineView *self, int n_press, double x, double y)
{
  guint steps_back;
  guint lane;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (lw_timeline_view_pick (self, x, y, &steps_back, &lane))
    go_to (self, steps_back, lane);
}

static gboolean
on_key (LwTimelineView *self, guint key)
{
  int last = (int) lw_timeline_get_count (self->timeline) - 1;
  int steps_back = (int) get_steps_back (self);
  int lane = (int) lw_timeline_get_lane (self->timeline);

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    steps_back += key == GDK_KEY_Left ? 1 : -1;
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    steps_back = key == GDK_KEY_Home ? last : 0;
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    lane += key == GDK_KEY_Down ? 1 : -1;
  else
    return GDK_EVENT_PROPAGATE;

  if (last >= 0)
    go_to (self, (guint) CLAMP (steps_back, 0, last),
           (guint) CLAMP (lane, 0, (int) lw_timeline_get_n_lanes (self->timeline) - 1));
  return GDK_EVENT_STOP;
}

static gboolean
on_scroll (LwTimelineView *self, double dx, double dy)
{
  gtk_adjustment_set_value (self->adjustment,
                            gtk_adjustment_get_value (self->adjustment) + 3 * (dx + dy));
  return GDK_EVENT_STOP;
}

static gboolean
lw_timeline_view_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  LwTimelineView *self = LW_TIMELINE_VIEW (widget);
  g_autofree char *text = NULL;
  guint steps_back;
  guint lane;

  if (!lw_timeline_view_pick (self, x, y, &steps_back, &lane))
    return FALSE;
  text = lw_timeline_explain (self->timeline, steps_back, lane);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static gboolean
locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwTimelineView *self = LW_TIMELINE_VIEW (locatable);
  char *rest;
  guint steps_back;

  if (!g_str_has_prefix (name, "stop:"))
    return FALSE;

  steps_back = (guint) g_ascii_strtoull (name + strlen ("stop:"), &rest, 10);
  if (*rest != ':' || steps_back >= lw_timeline_get_count (self->timeline))
    return FALSE;
  *bounds =
      lw_timeline_view_get_box (self, steps_back, (guint) g_ascii_strtoull (rest + 1, NULL, 10));
  return bounds->origin.x >= LW_TIMELINE_MARGIN;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = locate;
}

GtkWidget *
lw_timeline_view_new (LwTimeline *timeline)
{
  LwTimelineView *self = g_object_new (LW_TYPE_TIMELINE_VIEW, "focusable", TRUE, "has-tooltip",
                                       TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  self->timeline = g_object_ref (timeline);
  g_signal_connect_object (timeline, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
lw_timeline_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LwTimelineView *self = LW_TIMELINE_VIEW (widget);
  GtkRequisition least;

  fit_adjustment (self, width != self->width);
  self->width = width;
  gtk_widget_get_preferred_size (self->scrollbar, &least, NULL);
  gtk_widget_size_allocate (
      self->scrollbar,
      &(GtkAllocation){ 0, height - least.height, MAX (width, least.width), least.height }, -1);
}

static void
lw_timeline_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  lw_timeline_view_paint (LW_TIMELINE_VIEW (widget), snapshot);
  gtk_widget_snapshot_child (widget, LW_TIMELINE_VIEW (widget)->scrollbar, snapshot);
}

static void
lw_timeline_view_dispose (GObject *object)
{
  lw_widget_unparent_children (object);

  G_OBJECT_CLASS (lw_timeline_view_parent_class)->dispose (object);
}

static void
lw_timeline_view_finalize (GObject *object)
{
  g_object_unref (LW_TIMELINE_VIEW (object)->timeline);

  G_OBJECT_CLASS (lw_timeline_view_parent_class)->finalize (object);
}

static void
lw_timeline_view_class_init (LwTimelineViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_timeline_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = lw_timeline_view_finalize;
  widget_class->size_allocate = lw_timeline_view_size_allocate;
  widget_class->snapshot = lw_timeline_view_snapshot;
  widget_class->query_tooltip = lw_timeline_view_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
}

static void
lw_timeline_view_init (LwTimelineView *self)
{
  self->adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_HORIZONTAL, self->adjustment);
  gtk_widget_set_parent (self->scrollbar, GTK_WIDGET (self));
  lw_widget_redraw_on (self, self->adjustment, "value-changed");

  lw_widget_set_label (self, _ ("Lanes at each recorded stop"));
  lw_widget_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed));
  lw_widget_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
  lw_widget_listen (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                    "scroll", G_CALLBACK (on_scroll));
}
