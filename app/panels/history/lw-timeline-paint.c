/* Where the cells of a Timeline are, and how they look. */

#include <math.h>

#include "panels/base/lw-heat-map.h"
#include "panels/base/lw-lane-strip.h"
#include "panels/base/lw-painter.h"
#include "panels/history/lw-timeline-view-private.h"

#define MAX_ROW_HEIGHT 22.0F
#define SCROLLBAR_ROOM 12.0F
#define MIN_TEXT_HEIGHT 10.0F

/* The finite values of the stops in sight. */
typedef struct
{
  double low, high;
} Range;

static float
get_row_height (LwTimelineView *self)
{
  float room =
      (float) gtk_widget_get_height (GTK_WIDGET (self)) - LW_TIMELINE_HEADING - SCROLLBAR_ROOM;

  return CLAMP (room / (float) lw_timeline_get_n_lanes (self->timeline), 1, MAX_ROW_HEIGHT);
}

static float
get_top (LwTimelineView *self, guint lane)
{
  return LW_TIMELINE_HEADING + roundf ((float) lane * get_row_height (self));
}

/* The leftmost stop, counted from the oldest. */
static guint
get_first (LwTimelineView *self)
{
  return (guint) round (gtk_adjustment_get_value (self->adjustment));
}

graphene_rect_t
lw_timeline_view_get_box (LwTimelineView *self, guint steps_back, guint lane)
{
  float column =
      (float) (lw_timeline_get_count (self->timeline) - 1 - steps_back) - (float) get_first (self);

  return GRAPHENE_RECT_INIT (LW_TIMELINE_MARGIN + column * LW_TIMELINE_STEP, get_top (self, lane),
                             LW_TIMELINE_STEP, get_top (self, lane + 1) - get_top (self, lane));
}

gboolean
lw_timeline_view_pick (LwTimelineView *self, double x, double y, guint *steps_back, guint *lane)
{
  guint count = lw_timeline_get_count (self->timeline);
  guint n_lanes = lw_timeline_get_n_lanes (self->timeline);
  guint index = get_first (self) + (guint) (fmax (x - LW_TIMELINE_MARGIN, 0) / LW_TIMELINE_STEP);

  if (x < LW_TIMELINE_MARGIN || index >= count || y >= get_top (self, n_lanes))
    return FALSE;

  *steps_back = count - 1 - index;
  *lane = y < LW_TIMELINE_HEADING ? lw_timeline_get_lane (self->timeline) : 0;
  while (y >= get_top (self, *lane + 1))
    ++*lane;
  return TRUE;
}

static void
widen_range (Range *range, const LwTimelineStep *step)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      double number;

      if (lw_timeline_cell_get_number (&step->cells[lane], &number) && isfinite (number))
        *range = (Range){ fmin (range->low, number), fmax (range->high, number) };
    }
}

/* Lanes that are not with the focus lane get a narrower cell, so colour is free for the value. */
static graphene_rect_t
get_shape (graphene_rect_t box, const LwTimelineCell *cell)
{
  float inset = cell->is_with_focus ? 1 : 7;

  return GRAPHENE_RECT_INIT (box.origin.x + inset, box.origin.y, box.size.width - 2 * inset,
                             box.size.height - (box.size.height > 3 ? 1.0F : 0.0F));
}

/* A NaN or an infinity also spans the gaps between the columns. */
static void
paint_cell (LwPainter *painter, graphene_rect_t box, const LwTimelineCell *cell, const Range *range)
{
  graphene_rect_t shape = get_shape (box, cell);
  double number;
  GdkRGBA color;

  if (range == NULL)
    lw_painter_fill (painter, shape, lw_lane_look_get_color (cell->look), 0.75F);
  else if (!lw_timeline_cell_get_number (cell, &number))
    lw_painter_fill (painter, shape, &painter->colors.rule, 1);
  else
    {
      double span = range->high / 2 - range->low / 2;

      color = isfinite (number)
                  ? lw_heat_color (span > 0 ? (number / 2 - range->low / 2) / span : 0.5)
                  : lw_heat_get_special_color (number);
      lw_painter_fill (painter, isfinite (number) ? shape : box, &color, 1);
    }
}

static int
get_line (const LwTimelineCell *cell)
{
  return cell->frame != NULL && cell->frame->file != NULL ? cell->frame->line : 0;
}

static void
write_number (
    LwPainter *painter, graphene_rect_t box, int number, LwTextStyle style, const GdkRGBA *color)
{
  char text[16];

  g_snprintf (text, sizeof text, "%d", number);
  lw_painter_write (painter, box, text, LW_TEXT_SMALL | style, color);
}

/* Each run of lanes that is on another line than the focus lane has its number, if there is room.
 */
static void
paint_lines (LwTimelineView *self, LwPainter *painter, guint steps_back, const LwTimelineStep *step)
{
  for (guint lane = 0, end; lane < LW_WARP_SIZE; lane = end)
    {
      int line = get_line (&step->cells[lane]);
      graphene_rect_t box = lw_timeline_view_get_box (self, steps_back, lane);

      for (end = lane + 1; end < LW_WARP_SIZE && get_line (&step->cells[end]) == line;)
        end++;
      box.size.height = get_top (self, end) - box.origin.y;
      if (line == 0 || line == step->record->view->frame->line || box.size.height < MIN_TEXT_HEIGHT)
        continue;

      graphene_rect_inset (&box, 1, (box.size.height - MIN_TEXT_HEIGHT - 2) / 2);
      lw_painter_fill (painter, box, &painter->colors.background, 0.85F);
      write_number (painter, box, line, LW_TEXT_CENTER, &painter->colors.text);
    }
}

static gboolean
has_special_value (const LwTimelineStep *step)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      double number;

      if (lw_timeline_cell_get_number (&step->cells[lane], &number) && !isfinite (number))
        return TRUE;
    }
  return FALSE;
}

static void
paint_heading (LwPainter *painter, graphene_rect_t box, const LwTimelineStep *step)
{
  const LwPalette *colors = &painter->colors;
  g_autofree char *signs = g_strconcat (step->rejoins ? "▸" : "", step->splits ? "◂" : "",
                                        has_special_value (step) ? "⚠" : "", NULL);

  box.origin.y = 1;
  box.size.height = LW_TIMELINE_HEADING / 2;
  if (step->record->view->frame->file != NULL)
    write_number (painter, box, step->record->view->frame->line, LW_TEXT_CENTER,
                  step->is_elsewhere ? &colors->dim : &colors->text);
  box.origin.y += box.size.height - 2;
  lw_painter_write (painter, box, step->is_elsewhere ? "…" : signs, LW_TEXT_SMALL | LW_TEXT_CENTER,
                    has_special_value (step) ? &colors->warning : &colors->accent);
}

/* The stop that is shown, and in it the focus lane. */
static void
paint_cursor (LwTimelineView *self, LwPainter *painter)
{
  guint steps_back = lw_history_get_steps_back (lw_model_get_inferior (self->timeline));
  graphene_rect_t cell =
      lw_timeline_view_get_box (self, steps_back, lw_timeline_get_lane (self->timeline));
  graphene_rect_t column =
      GRAPHENE_RECT_INIT (cell.origin.x, 0, cell.size.width,
                          get_top (self, lw_timeline_get_n_lanes (self->timeline)) + 1);
  const GdkRGBA *color = steps_back > 0 ? &painter->colors.past : &painter->colors.focus;

  lw_painter_write (
      painter,
      GRAPHENE_RECT_INIT (LW_TIMELINE_MARGIN - 9, cell.origin.y + cell.size.height / 2 - 7, 10, 14),
      "▶", LW_TEXT_SMALL, &painter->colors.focus);
  if (cell.origin.x < LW_TIMELINE_MARGIN)
    return;

  lw_painter_outline (painter, column, color);
  column.size.height = LW_TIMELINE_HEADING;
  lw_painter_fill (painter, column, color, 0.3F);
  graphene_rect_inset (&cell, 0, -1);
  lw_painter_outline (painter, cell, &painter->colors.text);
}

static void
paint_lane_numbers (LwTimelineView *self, LwPainter *painter)
{
  guint every = 1;

  while ((float) every * get_row_height (self) < MIN_TEXT_HEIGHT + 2)
    every *= 2;
  for (guint lane = 0; lane < LW_WARP_SIZE; lane += every)
    write_number (painter,
                  GRAPHENE_RECT_INIT (0, get_top (self, lane) + get_row_height (self) / 2 - 7,
                                      LW_TIMELINE_MARGIN - 10, 14),
                  (int) lane, LW_TEXT_RIGHT, &painter->colors.dim);
}

void
lw_timeline_view_paint (LwTimelineView *self, GtkSnapshot *snapshot)
{
  guint count = lw_timeline_get_count (self->timeline);
  guint first = MIN (get_first (self), count);
  guint n_steps = MIN (
      count - first, (guint) ((float) gtk_widget_get_width (GTK_WIDGET (self)) / LW_TIMELINE_STEP));
  g_autofree LwTimelineStep *steps = g_new (LwTimelineStep, n_steps);
  gboolean has_colors = *lw_timeline_get_expression (self->timeline) != '\0';
  Range range = { INFINITY, -INFINITY };
  g_auto (LwPainter) painter = { 0 };

  if (n_steps == 0)
    return;

  lw_painter_init (&painter, GTK_WIDGET (self), snapshot);
  for (guint i = 0; i < n_steps; i++)
    {
      lw_timeline_read_step (self->timeline, count - 1 - first - i, &steps[i]);
      widen_range (&range, &steps[i]);
    }

  for (guint i = 0; i < n_steps; i++)
    {
      guint steps_back = count - 1 - first - i;

      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        if (steps[i].cells[lane].look != LW_LANE_LOOK_ABSENT)
          paint_cell (&painter, lw_timeline_view_get_box (self, steps_back, lane),
                      &steps[i].cells[lane], has_colors ? &range : NULL);
      paint_lines (self, &painter, steps_back, &steps[i]);
      paint_heading (&painter, lw_timeline_view_get_box (self, steps_back, 0), &steps[i]);
    }

  if (lw_timeline_get_n_lanes (self->timeline) > 1)
    paint_lane_numbers (self, &painter);
  paint_cursor (self, &painter);
}
