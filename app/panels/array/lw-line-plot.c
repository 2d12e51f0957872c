#include "panels/array/lw-line-plot.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/array/lw-array-text.h"
#include "panels/base/lw-locatable.h"
#include "panels/base/lw-painter.h"
#include "panels/base/lw-widget.h"

#define MARGIN 10
#define LINE_HEIGHT 16
#define MARK_SIZE 3.0
#define MIN_DOT_SPACING 7

struct _LwLinePlot
{
  GtkWidget parent_instance;

  LwArrayModel *model;
  LwSeries series;
  guint cursor;

  /* Of the last painting. */
  GArray *spans;
  graphene_rect_t box;
  long double low, high;
};

static guint selected_signal;

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwLinePlot,
                               lw_line_plot,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

LwLinePlot *
lw_line_plot_new (LwArrayModel *model)
{
  LwLinePlot *self = g_object_new (LW_TYPE_LINE_PLOT, NULL);

  self->model = model;
  return self;
}

/* Call it also when the model has changed. @cursor may be LW_NO_INDEX. */
void
lw_line_plot_show (LwLinePlot *self, LwSeries series, guint cursor)
{
  self->series = series;
  self->cursor = cursor;
  g_clear_pointer (&self->spans, g_array_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static guint
get_index (LwLinePlot *self, guint position)
{
  return self->series.first + position * self->series.step;
}

static guint
get_position (LwLinePlot *self, guint index)
{
  return (index - self->series.first) / self->series.step;
}

static gboolean
is_plotted (LwLinePlot *self, guint index)
{
  return self->spans != NULL && index >= self->series.first &&
         get_position (self, index) < self->series.count &&
         get_index (self, get_position (self, index)) == index;
}

static double
get_x (LwLinePlot *self, guint index)
{
  return self->box.origin.x +
         self->box.size.width * (get_position (self, index) + 0.5) / self->series.count;
}

static double
get_y (LwLinePlot *self, long double value)
{
  long double span = self->high - self->low;

  return self->box.origin.y +
         self->box.size.height * (span > 0 ? (double) ((self->high - value) / span) : 0.5);
}

static LwArraySpan *
get_span (LwLinePlot *self, guint i)
{
  return &g_array_index (self->spans, LwArraySpan, i);
}

static void
widen_range (LwLinePlot *self, const LwArray *array, guint index)
{
  long double value =
      array != NULL && index != LW_NO_INDEX ? lw_array_get_exact (array, index) : NAN;

  if (isfinite (value))
    {
      self->low = MIN (self->low, value);
      self->high = MAX (self->high, value);
    }
}

static void
find_range (LwLinePlot *self, const LwArrayStatistics *statistics)
{
  self->low = INFINITY;
  self->high = -INFINITY;
  for (guint i = 0; i < self->spans->len; i++)
    {
      widen_range (self, statistics->array, get_span (self, i)->lowest);
      widen_range (self, statistics->array, get_span (self, i)->highest);
      widen_range (self, statistics->reference, get_span (self, i)->lowest);
      widen_range (self, statistics->reference, get_span (self, i)->highest);
    }
}

static void
write_position (
    LwPainter *painter, const LwArray *array, guint index, graphene_rect_t box, LwTextStyle style)
{
  g_autofree char *text = lw_array_print_index (array, index);

  lw_painter_write (painter, box, text, LW_TEXT_SMALL | style, &painter->colors.dim);
}

static char *
print_level (const LwArray *array, long double level)
{
  return lw_number_type_is_float (array->type)
             ? lw_number_format_float (array->type, (double) level)
             : g_strdup_printf ("%.0Lf", level);
}

/* Also decides where the line goes. */
static void
draw_frame (LwLinePlot *self, LwPainter *painter, const LwArray *array)
{
  gboolean has_range = self->low <= self->high;
  long double levels[] = { self->high, self->low, 0 };
  g_autofree char *high = has_range ? print_level (array, self->high) : NULL;
  g_autofree char *low = has_range ? print_level (array, self->low) : NULL;
  const char *texts[] = { high, low, "0" };
  float left = MARGIN + MAX (lw_painter_measure (painter, high, LW_TEXT_SMALL),
                             lw_painter_measure (painter, low, LW_TEXT_SMALL));
  graphene_rect_t box;

  self->box = GRAPHENE_RECT_INIT (
      left + 6, LINE_HEIGHT,
      MAX ((float) gtk_widget_get_width (GTK_WIDGET (self)) - left - 6 - MARGIN, 1),
      MAX ((float) gtk_widget_get_height (GTK_WIDGET (self)) - 2 * LINE_HEIGHT - MARGIN, 1));

  for (guint i = 0; has_range && i < G_N_ELEMENTS (levels); i++)
    {
      float y = (float) round (get_y (self, levels[i]));
      gboolean is_clear =
          y > get_y (self, self->high) + LINE_HEIGHT && y < get_y (self, self->low) - LINE_HEIGHT;

      if (i == 0 || (i == 1 ? self->low < self->high : is_clear))
        {
          lw_painter_fill (painter, GRAPHENE_RECT_INIT (left + 6, y, self->box.size.width, 1),
                           &painter->colors.rule, 1);
          lw_painter_write (painter,
                            GRAPHENE_RECT_INIT (0, y - LINE_HEIGHT / 2.0F, left, LINE_HEIGHT),
                            texts[i], LW_TEXT_SMALL | LW_TEXT_RIGHT, &painter->colors.dim);
        }
    }

  box = GRAPHENE_RECT_INIT (left + 6, LINE_HEIGHT + self->box.size.height + 6, self->box.size.width,
                            LINE_HEIGHT);
  write_position (painter, array, get_index (self, 0), box, LW_TEXT_PLAIN);
  write_position (painter, array, get_index (self, self->series.count - 1), box, LW_TEXT_RIGHT);
}

/* The line breaks where there is no finite value. With @dot_size, it makes dots instead. */
static void
trace (LwLinePlot *self, cairo_t *cr, const LwArray *array, double dot_size)
{
  for (guint i = 0; i < self->spans->len; i++)
    {
      const LwArraySpan *span = get_span (self, i);
      guint ends[] = { MIN (span->lowest, span->highest), MAX (span->lowest, span->highest) };

      for (guint k = ends[0] == ends[1]; k < G_N_ELEMENTS (ends); k++)
        {
          long double value = ends[k] != LW_NO_INDEX ? lw_array_get_exact (array, ends[k]) : NAN;

          if (!isfinite (value) || dot_size > 0)
            cairo_new_sub_path (cr);
          if (isfinite (value) && dot_size > 0)
            cairo_arc (cr, get_x (self, ends[k]), get_y (self, value), dot_size, 0, 2 * G_PI);
          else if (isfinite (value))
            cairo_line_to (cr, get_x (self, ends[k]), get_y (self, value));
        }
    }
}

/* A line through thousands of points takes cairo long, and comes out as these bars anyway. */
static void
draw_envelope (LwLinePlot *self, cairo_t *cr, const LwArray *array)
{
  double top = INFINITY;
  double bottom = -INFINITY;
  double x = 0;

  for (guint i = 0; i <= self->spans->len; i++)
    {
      const LwArraySpan *span = i < self->spans->len ? get_span (self, i) : NULL;
      double next =
          floor (self->box.origin.x + self->box.size.width * (double) i / self->spans->len);

      if (span != NULL && span->lowest != LW_NO_INDEX)
        {
          double a = get_y (self, lw_array_get_exact (array, span->lowest));
          double b = get_y (self, lw_array_get_exact (array, span->highest));

          top = fmin (top, fmin (a, b));
          bottom = fmax (bottom, fmax (a, b));
          if (next > x && isfinite (bottom - top))
            cairo_rectangle (cr, x > 0 ? x : next, floor (top), 1, ceil (bottom - top) + 1);
          if (next > x)
            {
              top = fmin (a, b);
              bottom = fmax (a, b);
            }
        }
      else if (next > x || span == NULL)
        {
          if (isfinite (bottom - top))
            cairo_rectangle (cr, x, floor (top), 1, ceil (bottom - top) + 1);
          top = INFINITY;
          bottom = -INFINITY;
        }
      x = next;
    }
  cairo_fill (cr);
}

static void
draw_line (
    LwLinePlot *self, cairo_t *cr, const LwArray *array, const GdkRGBA *color, gboolean is_dashed)
{
  double spacing = self->box.size.width / (double) self->spans->len;

  gdk_cairo_set_source_rgba (cr, color);
  if (spacing < 1)
    {
      draw_envelope (self, cr, array);
      return;
    }

  cairo_set_dash (cr, (double[]){ 4, 3 }, is_dashed ? 2 : 0, 0);
  trace (self, cr, array, 0);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
  if (!is_dashed)
    {
      trace (self, cr, array, spacing >= MIN_DOT_SPACING ? 2.2 : 0.9);
      cairo_fill (cr);
    }
}

/* Along the top: a cross where a value is not finite, a square for a difference from the reference,
 * and a dash for a change. */
static void
draw_marks (LwLinePlot *self, cairo_t *cr, const LwPalette *colors)
{
  double y = LINE_HEIGHT / 2.0 - 1;

  for (guint i = 0; i < self->spans->len; i++)
    {
      const LwArraySpan *span = get_span (self, i);
      double x;

      if (span->findings == 0)
        continue;

      x = get_x (self, span->notable);
      if (span->findings & LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_NOT_FINITE))
        {
          cairo_move_to (cr, x - MARK_SIZE, y - MARK_SIZE);
          cairo_line_to (cr, x + MARK_SIZE, y + MARK_SIZE);
          cairo_move_to (cr, x + MARK_SIZE, y - MARK_SIZE);
          cairo_line_to (cr, x - MARK_SIZE, y + MARK_SIZE);
        }
      else if (span->findings & LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_DIFFERENT))
        cairo_rectangle (cr, x - MARK_SIZE, y - MARK_SIZE, 2 * MARK_SIZE, 2 * MARK_SIZE);
      else
        {
          cairo_move_to (cr, x, y - MARK_SIZE);
          cairo_line_to (cr, x, y + MARK_SIZE);
        }
      gdk_cairo_set_source_rgba (cr, span->findings == LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_CHANGED)
                                         ? &colors->changed
                                         : &colors->warning);
      cairo_stroke (cr);
    }
}

static void
lw_line_plot_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  LwLinePlot *self = LW_LINE_PLOT (widget);
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (self->model);
  g_auto (LwPainter) painter = { 0 };
  cairo_t *cr;

  if (statistics == NULL || self->series.count == 0)
    return;

  if (self->spans == NULL)
    self->spans = lw_array_statistics_get_spans (statistics, self->series);
  find_range (self, statistics);
  lw_painter_init (&painter, widget, snapshot);
  draw_frame (self, &painter, statistics->array);
  if (is_plotted (self, self->cursor))
    lw_painter_fill (&painter,
                     GRAPHENE_RECT_INIT ((float) round (get_x (self, self->cursor)) - 1,
                                         self->box.origin.y, 2, self->box.size.height),
                     &painter.colors.focus, 1);

  cr = gtk_snapshot_append_cairo (snapshot,
                                  &GRAPHENE_RECT_INIT (0, 0, (float) gtk_widget_get_width (widget),
                                                       (float) gtk_widget_get_height (widget)));
  cairo_set_line_width (cr, 1.3);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_BEVEL);
  if (statistics->reference != NULL)
    draw_line (self, cr, statistics->reference, &painter.colors.dim, TRUE);
  draw_line (self, cr, statistics->array, &painter.colors.accent, FALSE);
  draw_marks (self, cr, &painter.colors);
  cairo_destroy (cr);
}

/* Of the many elements at one place, the one that is seen there: a marked one, or the extreme. */
static guint
find_index (LwLinePlot *self, double x, double y)
{
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (self->model);
  double share = (x - self->box.origin.x) / self->box.size.width;
  const LwArraySpan *span;

  if (statistics == NULL || self->spans == NULL || share < 0 || share >= 1)
    return LW_NO_INDEX;

  span = get_span (self, (guint) (share * self->spans->len));
  if (span->lowest == LW_NO_INDEX || (y < self->box.origin.y && span->findings != 0))
    return span->notable;
  return 2 * y < get_y (self, lw_array_get_exact (statistics->array, span->lowest)) +
                     get_y (self, lw_array_get_exact (statistics->array, span->highest))
             ? span->highest
             : span->lowest;
}

static gboolean
lw_line_plot_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  LwLinePlot *self = LW_LINE_PLOT (widget);
  g_autofree char *text =
      lw_array_describe_element (self->model, by_keyboard ? self->cursor : find_index (self, x, y));

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
on_pressed (LwLinePlot *self, int n_presses, double x, double y)
{
  guint index = find_index (self, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (index != LW_NO_INDEX)
    g_signal_emit (self, selected_signal, 0, index);
}

static gboolean
on_key (LwLinePlot *self, guint key)
{
  gint64 last = (gint64) self->series.count - 1;
  gint64 position =
      is_plotted (self, self->cursor) ? (gint64) get_position (self, self->cursor) : -1;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    position += key == GDK_KEY_Left ? -1 : 1;
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    position = key == GDK_KEY_Home ? 0 : last;
  else
    return FALSE;

  if (last >= 0)
    g_signal_emit (self, selected_signal, 0, get_index (self, (guint) CLAMP (position, 0, last)));
  return TRUE;
}

static gboolean
lw_line_plot_locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwLinePlot *self = LW_LINE_PLOT (locatable);
  guint64 index;

  if (!g_str_has_prefix (name, "point ") ||
      !g_ascii_string_to_unsigned (name + 6, 10, 0, G_MAXUINT, &index, NULL) ||
      !is_plotted (self, (guint) index))
    return FALSE;
  *bounds = GRAPHENE_RECT_INIT ((float) get_x (self, (guint) index), self->box.origin.y, 0,
                                self->box.size.height);
  return TRUE;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = lw_line_plot_locate;
}

static void
lw_line_plot_finalize (GObject *object)
{
  g_clear_pointer (&LW_LINE_PLOT (object)->spans, g_array_unref);

  G_OBJECT_CLASS (lw_line_plot_parent_class)->finalize (object);
}

static void
lw_line_plot_class_init (LwLinePlotClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_line_plot_finalize;
  widget_class->snapshot = lw_line_plot_snapshot;
  widget_class->query_tooltip = lw_line_plot_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "lineplot");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  selected_signal = g_signal_new ("selected", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
lw_line_plot_init (LwLinePlot *self)
{
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                NULL);
  lw_widget_set_label (self, _ ("Array Line Plot"));
  lw_widget_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed));
  lw_widget_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
}
