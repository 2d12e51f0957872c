#include "panels/warp/lw-source-layer.h"

typedef struct
{
  GtkTextView *view;
  LwModel *model;
} LwSourceLayerPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwSourceLayer, lw_source_layer, GTK_TYPE_WIDGET)

static LwSourceLayerPrivate *
get_private (gpointer self)
{
  return lw_source_layer_get_instance_private (LW_SOURCE_LAYER (self));
}

GtkTextView *
lw_source_layer_get_view (gpointer self)
{
  return get_private (self)->view;
}

gpointer
lw_source_layer_get_model (gpointer self)
{
  return get_private (self)->model;
}

/* FALSE if there is no such line. It may be out of sight. */
gboolean
lw_source_layer_find_line (gpointer self, int line, LwLineBox *box)
{
  GtkTextView *view = get_private (self)->view;
  float right = (float) gtk_widget_get_width (GTK_WIDGET (view));
  GdkRectangle end;
  GdkRectangle band;
  GtkTextIter iter;

  if (!gtk_text_buffer_get_iter_at_line (gtk_text_view_get_buffer (view), &iter, line - 1))
    return FALSE;
  if (!gtk_text_iter_ends_line (&iter))
    gtk_text_iter_forward_to_line_end (&iter);

  gtk_text_view_get_iter_location (view, &iter, &end);
  gtk_text_view_get_visible_rect (view, &band);
  gtk_text_view_get_line_yrange (view, &iter, &band.y, &band.height);
  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, end.x, end.y, &end.x,
                                         &end.y);
  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, band.x, band.y, &band.x,
                                         &band.y);

  end.x = MAX (end.x, band.x);
  box->band = GRAPHENE_RECT_INIT ((float) band.x, (float) band.y, right - (float) band.x,
                                  (float) band.height);
  box->rest =
      GRAPHENE_RECT_INIT ((float) end.x, (float) end.y, right - (float) end.x, (float) end.height);
  return TRUE;
}

static void
follow_edits (LwSourceLayer *self, GtkTextBuffer *buffer)
{
  gtk_widget_set_visible (GTK_WIDGET (self), !gtk_text_buffer_get_modified (buffer));
}

/* Takes @model, which the panel holds while it is on screen. */
void
lw_source_layer_attach (gpointer self, LwSourcePanel *panel, gpointer model)
{
  LwSourceLayerPrivate *priv = get_private (self);
  GtkScrollable *scrollable = GTK_SCROLLABLE (lw_source_panel_get_view (panel));

  priv->view = g_object_ref (GTK_TEXT_VIEW (scrollable));
  priv->model = g_object_ref (model);
  lw_widget_redraw_on (self, model, "changed");
  lw_widget_redraw_on (self, gtk_scrollable_get_hadjustment (scrollable), "value-changed");
  lw_widget_redraw_on (self, gtk_scrollable_get_vadjustment (scrollable), "value-changed");
  lw_widget_redraw_on (self, gtk_scrollable_get_vadjustment (scrollable), "changed");
  g_signal_connect_object (gtk_text_view_get_buffer (priv->view), "modified-changed",
                           G_CALLBACK (follow_edits), self, G_CONNECT_SWAPPED);

  lw_source_panel_add_overlay (panel, self);
  lw_panel_add_secondary_model (panel, model);
}

static void
lw_source_layer_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  g_auto (LwPainter) painter = { 0 };

  lw_painter_init (&painter, GTK_WIDGET (get_private (widget)->view), snapshot);
  LW_SOURCE_LAYER_GET_CLASS (widget)->paint (LW_SOURCE_LAYER (widget), &painter);
}

static void
lw_source_layer_finalize (GObject *object)
{
  g_clear_object (&get_private (object)->view);
  g_clear_object (&get_private (object)->model);

  G_OBJECT_CLASS (lw_source_layer_parent_class)->finalize (object);
}

static void
lw_source_layer_class_init (LwSourceLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_source_layer_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = lw_source_layer_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
lw_source_layer_init (LwSourceLayer *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}
