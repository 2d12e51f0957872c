#include "panels/warp/lw-strip-layer.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/warp/lw-lane-frames.h"
#include "core/warp/lw-lane-lines.h"
#include "panels/base/lw-lane-strip.h"
#include "panels/base/lw-locatable.h"
#include "panels/base/lw-text-jump.h"

#define GAP 10.0F
#define MARGIN 14.0F /* clear of the scroll bar */
#define MAX_LABEL_WIDTH 260.0F

struct _LwStripLayer
{
  LwSourceLayer parent_instance;

  float label_width;
  GtkTextTag *shelf;         /* makes room for a strip under a line that leaves none beside it */
  int shelved[LW_WARP_SIZE]; /* those lines, ending at 0 */
  guint shelf_source;
};

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwStripLayer,
                               lw_strip_layer,
                               LW_TYPE_SOURCE_LAYER,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

static const LwLaneLine *
get_line (LwStripLayer *self, guint index)
{
  return lw_lane_lines_get (lw_source_layer_get_model (self), index);
}

static const LwLaneLine *
get_mark (LwStripLayer *self, guint index)
{
  return lw_lane_lines_get_mark (lw_source_layer_get_model (self), index);
}

static const LwView *
get_view (LwStripLayer *self)
{
  return lw_lane_lines_get_view (lw_source_layer_get_model (self));
}

static float
get_width (LwStripLayer *self)
{
  return GAP + LW_LANE_STRIP_WIDTH + GAP + self->label_width + MARGIN;
}

/* How much of the right end of @line a strip takes. */
float
lw_strip_layer_get_room (LwStripLayer *self, int line)
{
  for (guint i = 0; get_line (self, i) != NULL; i++)
    if (get_line (self, i)->line == line)
      return get_width (self);
  for (guint i = 0; get_mark (self, i) != NULL; i++)
    if (get_mark (self, i)->line == line)
      return MAX_LABEL_WIDTH;
  return MARGIN;
}

static gboolean
find_strip (LwStripLayer *self, const LwLaneLine *line, graphene_rect_t *strip, LwLineBox *box)
{
  float top;

  if (!lw_source_layer_find_line (self, line->line, box))
    return FALSE;

  top = box->rest.size.width >= get_width (self)
            ? box->rest.origin.y + (box->rest.size.height - LW_LANE_STRIP_HEIGHT) / 2
            : box->rest.origin.y + box->rest.size.height + 1;
  *strip = GRAPHENE_RECT_INIT (box->band.origin.x +
                                   fmaxf (box->band.size.width - get_width (self), 0) + GAP,
                               floorf (top), LW_LANE_STRIP_WIDTH, LW_LANE_STRIP_HEIGHT);
  return TRUE;
}

static void
apply_shelves (LwStripLayer *self)
{
  GtkTextView *view = lw_source_layer_get_view (self);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_remove_tag (buffer, self->shelf, &start, &end);
  for (guint i = 0; i < LW_WARP_SIZE && self->shelved[i] > 0; i++)
    {
      gtk_text_buffer_get_iter_at_line (buffer, &start, self->shelved[i] - 1);
      end = start;
      gtk_text_iter_forward_line (&end);
      gtk_text_buffer_apply_tag (buffer, self->shelf, &start, &end);
    }
}

/* A change of height can push the current line out of sight. */
static void
resume_scrolling (LwStripLayer *self)
{
  GtkTextView *view = lw_source_layer_get_view (self);
  GtkTextMark *cursor = gtk_text_buffer_get_insert (gtk_text_view_get_buffer (view));
  GtkTextIter iter;
  LwLineBox box;

  gtk_text_buffer_get_iter_at_mark (gtk_text_view_get_buffer (view), &iter, cursor);
  if (lw_source_layer_find_line (self, gtk_text_iter_get_line (&iter) + 1, &box) &&
      (box.band.origin.y < 0 || box.band.origin.y + 2 * box.rest.size.height >
                                    (float) gtk_widget_get_height (GTK_WIDGET (view))))
    lw_text_jump_to_cursor (view);
}

static gboolean
arrange_shelves (gpointer data)
{
  LwStripLayer *self = data;
  int shelved[LW_WARP_SIZE] = { 0 };
  guint count = 0;
  LwLineBox box;

  self->shelf_source = 0;
  for (guint i = 0; gtk_widget_get_mapped (data) && get_line (self, i) != NULL; i++)
    if (lw_source_layer_find_line (self, get_line (self, i)->line, &box) &&
        box.band.size.width > 0 && box.rest.size.width < get_width (self))
      shelved[count++] = get_line (self, i)->line;

  if (memcmp (shelved, self->shelved, sizeof shelved) != 0)
    {
      memcpy (self->shelved, shelved, sizeof shelved);
      apply_shelves (self);
      if (get_view (self) != NULL)
        resume_scrolling (self);
      gtk_widget_queue_draw (data);
    }
  return G_SOURCE_REMOVE;
}

/* The text must not change its layout in the midst of a frame, nor before the view has measured
 * it: a scroll to the current line would then fall short. */
static void
queue_arrange (LwStripLayer *self)
{
  if (self->shelf_source == 0)
    self->shelf_source =
        g_idle_add_full (GTK_TEXT_VIEW_PRIORITY_VALIDATE + 1, arrange_shelves, self, NULL);
}

/* The labels get room for the largest count there can be, so that nothing moves when they come. */
static void
on_lines_changed (LwStripLayer *self)
{
  const LwView *view = get_view (self);
  g_autoptr (GString) description = g_string_new (NULL);
  g_autofree char *most = NULL;
  g_auto (LwPainter) painter = { 0 };

  lw_painter_init (&painter, GTK_WIDGET (lw_source_layer_get_view (self)), NULL);
  if (view != NULL)
    most = lw_lane_line_dup_label (
        &(LwLaneLine){ .lanes = G_MAXUINT32,
                       .n_threads = MIN (lw_dim3_volume (view->kernel->grid_dim),
                                         32 * (guint64) view->kernel->sms->len) *
                                    lw_dim3_volume (view->kernel->block_dim) });
  self->label_width = lw_painter_measure (&painter, most, LW_TEXT_SMALL | LW_TEXT_PROSE);

  for (guint i = 0; get_line (self, i) != NULL; i++)
    {
      g_autofree char *label = lw_lane_line_dup_label (get_line (self, i));
      guint n_lanes = (guint) __builtin_popcount (get_line (self, i)->lanes);

      self->label_width =
          fmaxf (self->label_width,
                 fminf (lw_painter_measure (&painter, label, LW_TEXT_SMALL | LW_TEXT_PROSE),
                        MAX_LABEL_WIDTH));
      g_string_append_printf (
          description, ngettext ("%u lane is on line %d.", "%u lanes are on line %d.", n_lanes),
          n_lanes, get_line (self, i)->line);
      g_string_append_c (description, '\n');
    }
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description->str, -1);
  queue_arrange (self);
}

static const GdkRGBA *
get_text_color (LwPainter *painter, LwLaneLook look)
{
  return look == LW_LANE_LOOK_BARRIER || look == LW_LANE_LOOK_RECONVERGING
             ? lw_lane_look_get_color (look)
             : &painter->colors.dim;
}

static void
paint_sign (LwPainter *painter, const LwLineBox *box, LwLaneLook look)
{
  lw_painter_write (painter, GRAPHENE_RECT_INIT (0, box->rest.origin.y, 28, box->rest.size.height),
                    lw_lane_look_get_sign (look), LW_TEXT_CENTER | LW_TEXT_PROSE,
                    get_text_color (painter, look));
}

static void
paint_line (LwStripLayer *self, LwPainter *painter, const LwLaneLine *line)
{
  const LwView *view = get_view (self);
  g_autofree char *label = lw_lane_line_dup_label (line);
  LwLaneLook looks[LW_WARP_SIZE];
  graphene_rect_t strip;
  LwLineBox box;

  if (!find_strip (self, line, &strip, &box))
    return;

  if (!(line->lanes >> view->lane & 1) && line->line != view->frame->line)
    {
      lw_painter_fill (painter, box.band, &painter->colors.diverged_background, 0.7F);
      paint_sign (painter, &box, lw_view_get_lane_look (view, (guint) __builtin_ctz (line->lanes)));
    }

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    looks[lane] = lw_lane_lines_get_look (lw_source_layer_get_model (self), line, lane);
  lw_lane_strip_draw (painter->snapshot, strip.origin.x, strip.origin.y, looks);

  /* A faulting lane's mark has taken the place of the focus lane's. */
  if (looks[view->lane] == LW_LANE_LOOK_FAULT)
    lw_painter_outline (
        painter,
        GRAPHENE_RECT_INIT (strip.origin.x + lw_lane_strip_get_cell_x (view->lane) - 1,
                            strip.origin.y - 1, 7, LW_LANE_STRIP_HEIGHT + 2),
        &painter->colors.focus);

  strip.origin.x += LW_LANE_STRIP_WIDTH + GAP;
  strip.size.width = self->label_width + 1;
  lw_painter_write (painter, strip, label, LW_TEXT_SMALL | LW_TEXT_PROSE,
                    get_text_color (painter, lw_lane_line_get_look (line)));
}

/* A line with only other warps has no strip, and a label where the text leaves room for it. */
static void
paint_mark (LwStripLayer *self, LwPainter *painter, const LwLaneLine *mark)
{
  g_autofree char *label = lw_lane_line_dup_label (mark);
  float width = lw_painter_measure (painter, label, LW_TEXT_SMALL | LW_TEXT_PROSE) + 1;
  LwLaneLook look = lw_lane_line_get_look (mark);
  LwLineBox box;

  if (!lw_source_layer_find_line (self, mark->line, &box))
    return;

  lw_painter_fill (painter, box.band, lw_lane_look_get_color (look), 0.1F);
  paint_sign (painter, &box, look);
  if (box.rest.size.width >= width + GAP + MARGIN)
    lw_painter_write (painter,
                      GRAPHENE_RECT_INIT (box.rest.origin.x + box.rest.size.width - MARGIN - width,
                                          box.rest.origin.y, width, box.rest.size.height),
                      label, LW_TEXT_SMALL | LW_TEXT_PROSE, get_text_color (painter, look));
}

static void
lw_strip_layer_paint (LwSourceLayer *layer, LwPainter *painter)
{
  LwStripLayer *self = LW_STRIP_LAYER (layer);

  for (guint i = 0; get_line (self, i) != NULL; i++)
    paint_line (self, painter, get_line (self, i));
  for (guint i = 0; get_mark (self, i) != NULL; i++)
    paint_mark (self, painter, get_mark (self, i));
}

/* The lane whose cell is at a point, or -1. */
static int
pick (LwStripLayer *self, double x, double y)
{
  graphene_rect_t strip;
  LwLineBox box;

  for (guint i = 0; get_line (self, i) != NULL; i++)
    if (find_strip (self, get_line (self, i), &strip, &box) &&
        graphene_rect_contains_point (&strip, &GRAPHENE_POINT_INIT ((float) x, (float) y)))
      return lw_lane_strip_get_lane_at (x - strip.origin.x);
  return -1;
}

/* Everywhere else the pointer goes through to the text. */
static gboolean
lw_strip_layer_contains (GtkWidget *widget, double x, double y)
{
  return GTK_WIDGET_CLASS (lw_strip_layer_parent_class)->contains (widget, x, y) &&
         pick (LW_STRIP_LAYER (widget), x, y) >= 0;
}

static void
on_pressed (LwStripLayer *self, int n_press, double x, double y, GtkEventController *gesture)
{
  int lane = pick (self, x, y);
  LwFocus focus;

  if (lane < 0 || !get_view (self)->warp.lanes[lane].exists)
    return;
  if (gtk_event_controller_get_current_event_state (gesture) & GDK_CONTROL_MASK)
    {
      lw_widget_compare_lanes (self, get_view (self)->lane, (guint) lane);
      return;
    }

  focus = lw_warp_get_lane_focus (&get_view (self)->warp, (guint) lane);
  lw_inferior_set_focus (lw_model_get_inferior (lw_source_layer_get_model (self)), &focus);
}

/* The text's scrolled window is no ancestor of the layer, and so would not hear of the wheel. */
static gboolean
on_scroll (LwStripLayer *self, double dx, double dy)
{
  GtkAdjustment *adjustment =
      gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (lw_source_layer_get_view (self)));

  gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) +
                                            dy * gtk_adjustment_get_step_increment (adjustment));
  return TRUE;
}

static gboolean
lw_strip_layer_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  LwStripLayer *self = LW_STRIP_LAYER (widget);
  int lane = pick (self, x, y);
  g_autofree char *text = NULL;
  g_autofree char *hinted = NULL;

  if (lane < 0)
    return FALSE;
  text = lw_view_explain_lane (
      get_view (self), lw_model_get_inferior (lw_source_layer_get_model (self)), (guint) lane);
  if (lane != (int) get_view (self)->lane && get_view (self)->warp.lanes[lane].exists)
    hinted = g_strjoin ("\n", text, _ ("Ctrl+click to compare it with the focus lane."), NULL);
  gtk_tooltip_set_text (tooltip, hinted != NULL ? hinted : text);
  return TRUE;
}

static gboolean
locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwStripLayer *self = LW_STRIP_LAYER (locatable);
  LwLineBox box;

  for (guint i = 0; get_line (self, i) != NULL; i++)
    for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
      {
        g_autofree char *own = g_strdup_printf ("strip:%d:%u", get_line (self, i)->line, lane);

        if (g_str_equal (own, name) && find_strip (self, get_line (self, i), bounds, &box))
          {
            bounds->origin.x += lw_lane_strip_get_cell_x (lane);
            bounds->size.width = lw_lane_strip_get_cell_x (1);
            return TRUE;
          }
      }
  return FALSE;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = locate;
}

/* The panel owns the layer. */
LwStripLayer *
lw_strip_layer_add (LwSourcePanel *panel)
{
  LwStripLayer *self = g_object_new (LW_TYPE_STRIP_LAYER, "has-tooltip", TRUE, NULL);
  LwSession *session = lw_panel_get_session (panel);
  LwLaneLines *lines =
      lw_lane_lines_new (lw_session_get_inferior (session), lw_source_panel_get_path (panel));
  GtkTextView *view = GTK_TEXT_VIEW (lw_source_panel_get_view (panel));
  GtkAdjustment *horizontal = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (view));

  self->shelf = gtk_text_buffer_create_tag (gtk_text_view_get_buffer (view), NULL,
                                            "pixels-below-lines", LW_LANE_STRIP_HEIGHT + 4, NULL);
  lw_source_layer_attach (self, panel, lines);
  lw_widget_redraw_on (self, session, "faults-changed");
  g_signal_connect_object (lines, "changed", G_CALLBACK (on_lines_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (horizontal, "changed", G_CALLBACK (queue_arrange), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (horizontal, "value-changed", G_CALLBACK (queue_arrange), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_text_view_get_buffer (view), "modified-changed",
                           G_CALLBACK (queue_arrange), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "map", G_CALLBACK (queue_arrange), NULL);
  return self;
}

static void
lw_strip_layer_finalize (GObject *object)
{
  g_clear_handle_id (&LW_STRIP_LAYER (object)->shelf_source, g_source_remove);

  G_OBJECT_CLASS (lw_strip_layer_parent_class)->finalize (object);
}

static void
lw_strip_layer_class_init (LwStripLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_strip_layer_finalize;
  GTK_WIDGET_CLASS (klass)->contains = lw_strip_layer_contains;
  GTK_WIDGET_CLASS (klass)->query_tooltip = lw_strip_layer_query_tooltip;
  LW_SOURCE_LAYER_CLASS (klass)->paint = lw_strip_layer_paint;
}

static void
lw_strip_layer_init (LwStripLayer *self)
{
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "pointer");
  lw_widget_set_label (self, _ ("Lane strips"));
  lw_widget_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed));
  lw_widget_listen (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                    "scroll", G_CALLBACK (on_scroll));
}
