/* A page's tab. It stays with its page from group to group, and is what the user drags. */

#include <glib/gi18n.h>

#include "dock/lw-dock-private.h"

#define HOVER_MSEC 500

G_DEFINE_FINAL_TYPE (LwDockTab, lw_dock_tab, GTK_TYPE_BOX)

static void
close_page (LwDockTab *self)
{
  lw_dock_area_close (self->area, self->page);
}

/* On release, so that a tab can be dragged out from behind the one that is in front. */
static void
on_released (GtkGestureSingle *click, int n_presses, double x, double y, LwDockTab *self)
{
  guint button = gtk_gesture_single_get_current_button (click);

  if (self->group == NULL || !gtk_widget_contains (GTK_WIDGET (self), x, y))
    return;

  if (button == GDK_BUTTON_MIDDLE)
    close_page (self);
  else
    lw_dock_area_focus (self->area, self->page);
  if (button == GDK_BUTTON_SECONDARY)
    lw_dock_group_show_menu (self->group, GTK_WIDGET (self));
}

/* A Wayland compositor tells a drop on the desktop from Escape only to a drag that offers this
 * type. GDK's X11 backend cannot make such a drop. */
static GdkContentProvider *
on_drag_prepare (LwDockTab *self)
{
  GdkContentProvider *tab = gdk_content_provider_new_typed (LW_TYPE_DOCK_TAB, self);
  g_autoptr (GBytes) nothing = g_bytes_new_static ("", 0);

  if (!g_str_equal (G_OBJECT_TYPE_NAME (gtk_widget_get_display (GTK_WIDGET (self))),
                    "GdkWaylandDisplay"))
    return tab;
  return gdk_content_provider_new_union (
      (GdkContentProvider *[]){
          tab, gdk_content_provider_new_for_bytes ("application/x-rootwindow-drop", nothing) },
      2);
}

static void
on_dropped (LwDockTab *self)
{
  self->is_dropped = TRUE;
}

static void
on_drag_begin (LwDockTab *self, GdkDrag *drag)
{
  GtkWidget *icon = gtk_label_new (gtk_label_get_text (self->label));

  gtk_widget_add_css_class (icon, "dragged-tab");
  gtk_drag_icon_set_child (GTK_DRAG_ICON (gtk_drag_icon_get_for_drag (drag)), icon);
  gdk_drag_set_hotspot (drag, -12, -12);
  g_set_object (&self->area->dragged, self);
  self->is_dropped = self->is_settled = FALSE;
  g_signal_connect_object (drag, "drop-performed", G_CALLBACK (on_dropped), self,
                           G_CONNECT_SWAPPED);
}

/* On Wayland, every reason is GDK_DRAG_CANCEL_ERROR, also Escape. */
static gboolean
on_drag_cancel (LwDockTab *self, GdkDrag *drag, GdkDragCancelReason reason)
{
  self->is_settled |= !self->is_dropped && reason != GDK_DRAG_CANCEL_NO_TARGET;
  return TRUE;
}

static void
on_drag_end (LwDockTab *self)
{
  if (!self->is_settled && self->group != NULL)
    lw_dock_area_move (self->area, self->page, LW_DOCK_MOVE_FLOAT);
  lw_dock_area_queue_tidy (self->area);
  g_clear_object (&self->area->dragged);
}

static void
on_hovered (gpointer data)
{
  LwDockTab *self = data;

  self->hover_source = 0;
  if (self->group != NULL)
    lw_dock_group_select (self->group, self);
}

/* What is being dragged may be meant for the page behind this tab. */
static void
on_drop_crossing (GtkDropControllerMotion *motion, GParamSpec *spec, LwDockTab *self)
{
  g_clear_handle_id (&self->hover_source, g_source_remove);
  if (gtk_drop_controller_motion_contains_pointer (motion) && self->area->dragged == NULL)
    self->hover_source = g_timeout_add_once (HOVER_MSEC, on_hovered, self);
}

/* Returns a full reference. */
LwDockTab *
lw_dock_tab_new (
    LwDockArea *area, GtkWidget *page, const char *id, const char *title, gboolean is_document)
{
  LwDockTab *self = g_object_ref_sink (g_object_new (LW_TYPE_DOCK_TAB, NULL));

  self->area = area;
  self->page = g_object_ref_sink (page);
  self->id = g_strdup (id);
  self->is_document = is_document;
  gtk_label_set_text (self->label, title);

  if (is_document)
    {
      GtkWidget *button =
          g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE,
                        "focusable", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
      g_autofree char *name = g_strdup_printf (_ ("Close %s"), title);

      gtk_widget_set_name (button, name);
      gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                      -1);
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (close_page), self);
      gtk_box_append (GTK_BOX (self), button);
    }
  return self;
}

static void
lw_dock_tab_dispose (GObject *object)
{
  LwDockTab *self = LW_DOCK_TAB (object);

  g_clear_handle_id (&self->hover_source, g_source_remove);
  g_clear_object (&self->page);
  g_clear_pointer (&self->id, g_free);

  G_OBJECT_CLASS (lw_dock_tab_parent_class)->dispose (object);
}

static void
lw_dock_tab_class_init (LwDockTabClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_dock_tab_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "docktab");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_TAB);
}

static void
lw_dock_tab_init (LwDockTab *self)
{
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  GtkEventController *source =
      g_object_new (GTK_TYPE_DRAG_SOURCE, "actions", GDK_ACTION_MOVE, NULL);
  GtkEventController *motion = gtk_drop_controller_motion_new ();

  self->label = GTK_LABEL (gtk_label_new (NULL));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->label));
  gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                  self->label, NULL, -1);

  g_signal_connect (click, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (source, "prepare", G_CALLBACK (on_drag_prepare), self);
  g_signal_connect_swapped (source, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (source, "drag-cancel", G_CALLBACK (on_drag_cancel), self);
  g_signal_connect_swapped (source, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect (motion, "notify::contains-pointer", G_CALLBACK (on_drop_crossing), self);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
  gtk_widget_add_controller (GTK_WIDGET (self), source);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
}
