#include "panels/warp/lw-access-view.h"

#include <glib/gi18n.h>

#include "panels/memory/lw-memory-widgets.h"

struct _LwAccessView
{
  GtkBox parent_instance;

  LwAccessPattern *pattern;
  GtkWidget *verdict;
  GtkWidget *subject;
  LwAccessDiagram *diagram;
  GtkWidget *reasons;
  int lane; /* under the Warp Watch's cursor, or -1 */
};

G_DEFINE_FINAL_TYPE (LwAccessView, lw_access_view, GTK_TYPE_BOX)

/* The keyboard's way to what the diagram's tooltips tell. */
static void
update_subject (LwAccessView *self)
{
  const char *expression = lw_access_pattern_get_expression (self->pattern);
  g_autofree char *lane =
      self->lane >= 0 ? lw_access_diagram_describe_lane (self->diagram, (guint) self->lane) : NULL;
  g_autofree char *subject = g_strjoin ("  ·  ", expression != NULL ? expression : "", lane, NULL);

  gtk_label_set_text (GTK_LABEL (self->subject), subject);
}

void
lw_access_view_select_lane (LwAccessView *self, int lane)
{
  self->lane = lane;
  lw_access_diagram_select_lane (self->diagram, lane);
  update_subject (self);
}

static void
update (LwAccessView *self)
{
  const LwFootprint *footprint = lw_access_pattern_get_footprint (self->pattern);
  g_autofree char *verdict = lw_access_pattern_dup_verdict (self->pattern);
  g_autofree char *reasons = lw_access_pattern_explain (self->pattern);

  gtk_widget_set_visible (GTK_WIDGET (self),
                          lw_access_pattern_get_expression (self->pattern) != NULL);
  gtk_label_set_text (GTK_LABEL (self->verdict), verdict != NULL ? verdict : _ ("Access pattern"));
  lw_widget_toggle_class (self->verdict, "warning",
                          footprint != NULL && !lw_footprint_is_ideal (footprint));
  gtk_widget_set_visible (GTK_WIDGET (self->diagram), footprint != NULL);
  lw_caption_set (self->reasons, reasons);
  update_subject (self);
}

static void
on_lane_clicked (LwAccessView *self, guint lane)
{
  LwInferior *inferior = lw_model_get_inferior (self->pattern);
  const LwView *view = lw_inferior_get_view (inferior);
  LwFocus focus;

  if (view == NULL || view->kernel == NULL || !view->warp.lanes[lane].exists)
    return;
  focus = lw_warp_get_lane_focus (&view->warp, lane);
  lw_inferior_set_focus (inferior, &focus);
}

static void
on_close_clicked (LwAccessView *self)
{
  lw_access_pattern_set_expression (self->pattern, NULL);
}

static GtkWidget *
make_heading (LwAccessView *self)
{
  GtkBox *heading = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));
  GtkWidget *button = lw_icon_button_new ("window-close-symbolic", _ ("Hide Access Pattern"), NULL);

  self->verdict =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->subject = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                PANGO_ELLIPSIZE_END, "max-width-chars", 8, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (heading), "panel-toolbar");
  gtk_widget_add_css_class (self->verdict, "verdict");
  gtk_widget_add_css_class (self->subject, "dim");
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_close_clicked), self);

  gtk_box_append (heading, self->verdict);
  gtk_box_append (heading, self->subject);
  gtk_box_append (heading, button);
  return GTK_WIDGET (heading);
}

LwAccessView *
lw_access_view_new (LwAccessPattern *pattern)
{
  LwAccessView *self =
      g_object_new (LW_TYPE_ACCESS_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->pattern = g_object_ref (pattern);
  self->diagram = lw_access_diagram_new (pattern);
  self->reasons = lw_caption_new ();
  gtk_box_append (GTK_BOX (self), make_heading (self));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->diagram));
  gtk_box_append (GTK_BOX (self), self->reasons);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (self->diagram),
                                  GTK_ACCESSIBLE_RELATION_DESCRIBED_BY, self->verdict,
                                  self->reasons, NULL, -1);

  g_signal_connect_swapped (self->diagram, "lane-clicked", G_CALLBACK (on_lane_clicked), self);
  g_signal_connect_object (pattern, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return self;
}

static void
lw_access_view_finalize (GObject *object)
{
  g_object_unref (LW_ACCESS_VIEW (object)->pattern);

  G_OBJECT_CLASS (lw_access_view_parent_class)->finalize (object);
}

static void
lw_access_view_class_init (LwAccessViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_access_view_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "accessview");
}

static void
lw_access_view_init (LwAccessView *self)
{
  self->lane = -1;
}
