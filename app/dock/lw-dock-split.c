/* Two nodes and a handle. Unlike GtkPaned it keeps a ratio, so proportions survive any resize. */

#include <glib/gi18n.h>

#include "dock/lw-dock-private.h"

#define HANDLE_SIZE 4
#define SMALLEST_NODE 60
#define KEY_STEP 20

struct _LwDockSplit
{
  GtkWidget parent_instance;

  GtkOrientation orientation;
  double ratio;
  GtkWidget *handle;
  int drawn_position;
};

G_DEFINE_FINAL_TYPE (LwDockSplit, lw_dock_split, GTK_TYPE_WIDGET)

GtkOrientation
lw_dock_split_get_orientation (LwDockSplit *self)
{
  return self->orientation;
}

double
lw_dock_split_get_ratio (LwDockSplit *self)
{
  return self->ratio;
}

void
lw_dock_split_set_ratio (LwDockSplit *self, double ratio)
{
  self->ratio = ratio;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static int
get_room (LwDockSplit *self)
{
  return MAX (gtk_widget_get_size (GTK_WIDGET (self), self->orientation) - HANDLE_SIZE, 2);
}

static int
clamp_position (LwDockSplit *self, double position)
{
  int room = get_room (self);
  int margin = MIN (SMALLEST_NODE, room / 2);

  return CLAMP ((int) (position + 0.5), margin, room - margin);
}

static int
get_position (LwDockSplit *self)
{
  return clamp_position (self, self->ratio * get_room (self));
}

static void
set_position (LwDockSplit *self, double position)
{
  int clamped = clamp_position (self, position);

  if (clamped == get_position (self))
    return;
  lw_dock_split_set_ratio (self, (double) clamped / get_room (self));
  lw_dock_area_emit_arranged (lw_dock_node_get_area (GTK_WIDGET (self)));
}

static void
place (LwDockSplit *self, GtkWidget *child, int offset, int length)
{
  int breadth = gtk_widget_get_size (GTK_WIDGET (self), !self->orientation);

  lw_dock_allocate (child, self->orientation == GTK_ORIENTATION_HORIZONTAL
                               ? (GtkAllocation){ offset, 0, length, breadth }
                               : (GtkAllocation){ 0, offset, breadth, length });
}

static void
lw_dock_split_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LwDockSplit *self = LW_DOCK_SPLIT (widget);
  int position = get_position (self);

  self->drawn_position = position;
  place (self, gtk_widget_get_first_child (widget), 0, position);
  place (self, self->handle, position, HANDLE_SIZE);
  place (self, gtk_widget_get_last_child (widget), position + HANDLE_SIZE,
         get_room (self) - position);
}

/* The offset is from where the handle was last drawn, since that moves with the pointer. */
static void
on_drag_update (LwDockSplit *self, double x, double y)
{
  set_position (self,
                self->drawn_position + (self->orientation == GTK_ORIENTATION_HORIZONTAL ? x : y));
}

static gboolean
on_key_pressed (LwDockSplit *self, guint key)
{
  gboolean is_back = key == GDK_KEY_Left || key == GDK_KEY_Up;

  if (!is_back && key != GDK_KEY_Right && key != GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;
  set_position (self, get_position (self) + (is_back ? -KEY_STEP : KEY_STEP));
  return GDK_EVENT_STOP;
}

GtkWidget *
lw_dock_split_new (GtkOrientation orientation, double ratio, GtkWidget *start, GtkWidget *end)
{
  LwDockSplit *self = g_object_new (LW_TYPE_DOCK_SPLIT, NULL);

  self->orientation = orientation;
  self->ratio = ratio;
  gtk_widget_set_cursor_from_name (
      self->handle, orientation == GTK_ORIENTATION_HORIZONTAL ? "col-resize" : "row-resize");
  gtk_widget_insert_before (start, GTK_WIDGET (self), self->handle);
  gtk_widget_insert_after (end, GTK_WIDGET (self), self->handle);
  return GTK_WIDGET (self);
}

static void
lw_dock_split_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (lw_dock_split_parent_class)->dispose (object);
}

static void
lw_dock_split_class_init (LwDockSplitClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_dock_split_dispose;
  GTK_WIDGET_CLASS (klass)->size_allocate = lw_dock_split_size_allocate;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "docksplit");
}

static void
lw_dock_split_init (LwDockSplit *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->handle = g_object_new (GTK_TYPE_SEPARATOR, "focusable", TRUE, "name", "divider", NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->handle), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Divider"), -1);
  gtk_widget_set_parent (self->handle, GTK_WIDGET (self));

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (self->handle, keys);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  gtk_widget_add_controller (self->handle, GTK_EVENT_CONTROLLER (drag));
}
