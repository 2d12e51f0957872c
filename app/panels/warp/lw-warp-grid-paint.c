/* Where the cells of a Warp Watch are, and how they look. */

#include <glib/gi18n.h>
#include <math.h>

#include "panels/base/lw-lane-strip.h"
#include "panels/base/lw-painter.h"
#include "panels/warp/lw-warp-grid-private.h"

#define PADDING 8.0F
#define MARKER_WIDTH 26.0F
#define MIN_COLUMN_WIDTH 64.0F
#define MAX_COLUMN_WIDTH 420.0F
/* Rows are squeezed or spread by this much to fit the dock. */
#define ROW_SQUEEZE 1.0F
#define ROW_SPREAD 4.0F

static int
count_columns (LwWarpGrid *self)
{
  return (int) self->edges->len - 2;
}

static float
get_edge (LwWarpGrid *self, int column)
{
  return column < LW_GRID_LANES ? 0 : g_array_index (self->edges, float, column + 1);
}

static float
get_heading_height (LwWarpGrid *self)
{
  return 2 * self->line_height + 4;
}

static float
get_row_height (LwWarpGrid *self)
{
  float room = (float) gtk_widget_get_height (GTK_WIDGET (self)) - get_heading_height (self);

  return CLAMP (floorf (room / LW_WARP_SIZE), self->line_height - ROW_SQUEEZE,
                self->line_height + ROW_SPREAD);
}

graphene_size_t
lw_warp_grid_get_least_size (LwWarpGrid *self)
{
  float rows = lw_warp_watch_get_view (self->watch) != NULL ? LW_WARP_SIZE : 0;

  return GRAPHENE_SIZE_INIT (get_edge (self, count_columns (self)),
                             get_heading_height (self) + rows * (self->line_height - ROW_SQUEEZE));
}

graphene_rect_t
lw_warp_grid_get_box (LwWarpGrid *self, LwGridCell cell)
{
  float left = get_edge (self, cell.column - 1);
  graphene_rect_t box = GRAPHENE_RECT_INIT (
      left, get_heading_height (self) + (float) cell.lane * get_row_height (self),
      get_edge (self, cell.column) - left, get_row_height (self));

  if (cell.column == LW_GRID_LANES)
    box.origin.x = floorf ((float) gtk_adjustment_get_value (self->horizontal));
  if (cell.lane == LW_GRID_HEADING)
    {
      box.origin.y = floorf ((float) gtk_adjustment_get_value (self->vertical));
      box.size.height = get_heading_height (self);
    }
  return box;
}

/* The empty space on the right belongs to the last column. FALSE below the last row. */
gboolean
lw_warp_grid_pick (LwWarpGrid *self, double x, double y, LwGridCell *cell)
{
  graphene_rect_t corner =
      lw_warp_grid_get_box (self, (LwGridCell){ LW_GRID_HEADING, LW_GRID_LANES });

  *cell = (LwGridCell){ LW_GRID_HEADING, LW_GRID_LANES };
  if (x >= corner.origin.x + corner.size.width)
    while (cell->column < count_columns (self) && x >= get_edge (self, cell->column))
      cell->column++;
  if (y < corner.origin.y + corner.size.height)
    return TRUE;

  cell->lane = (int) ((y - corner.size.height) / get_row_height (self));
  return cell->lane < LW_WARP_SIZE && lw_warp_watch_get_view (self->watch) != NULL;
}

/* A sign goes with each colour that warns. */
static char *
decorate (const LwLaneCell *cell, LwTextStyle *style)
{
  *style = LW_TEXT_RIGHT | (cell->error != LW_CELL_ERROR_NONE ? LW_TEXT_ITALIC : LW_TEXT_CODE) |
           (cell->is_not_finite ? LW_TEXT_BOLD : 0);
  if (cell->text == NULL)
    return NULL;
  return g_strconcat (cell->error == LW_CELL_ERROR_SHADOW || cell->is_not_finite ? "⚠ "
                      : cell->is_other_variable                                  ? "† "
                                                                                 : "",
                      cell->text, NULL);
}

static const char *
get_warning (LwWarpGrid *self, int column)
{
  return lw_warp_grid_is_watch (self, column)
             ? lw_warp_watch_get_warning (self->watch, (guint) column)
             : NULL;
}

/* A column of elements in memory offers its access pattern. NULL for any other. */
static char *
dup_offer (LwWarpGrid *self, int column)
{
  LwSpace space = lw_warp_grid_is_watch (self, column)
                      ? lw_warp_watch_get_element_space (self->watch, (guint) column)
                      : LW_SPACE_NONE;

  if (space == LW_SPACE_NONE || lw_warp_watch_get_view (self->watch)->is_recorded)
    return NULL;
  if (get_warning (self, column) != NULL)
    return g_strconcat ("⚠ ", get_warning (self, column), NULL);
  return g_strdup (space == LW_SPACE_SHARED ? _ ("banks…") : _ ("sectors…"));
}

static float
measure_offer (LwWarpGrid *self, LwPainter *painter, int column)
{
  g_autofree char *offer = dup_offer (self, column);

  return offer != NULL ? lw_painter_measure (painter, offer, LW_TEXT_SMALL) + PADDING : 0;
}

/* Where a heading says that it is automatic; of no width if it does not. */
graphene_rect_t
lw_warp_grid_get_pin_box (LwWarpGrid *self, int column)
{
  graphene_rect_t box = lw_warp_grid_get_box (self, (LwGridCell){ LW_GRID_HEADING, column });

  return GRAPHENE_RECT_INIT (box.origin.x + PADDING, box.origin.y + 3,
                             lw_warp_grid_is_automatic (self, column) ? self->pin_width : 0,
                             self->line_height);
}

/* Where a heading offers the access pattern; of no width if it does not. */
graphene_rect_t
lw_warp_grid_get_offer_box (LwWarpGrid *self, int column)
{
  graphene_rect_t box = lw_warp_grid_get_box (self, (LwGridCell){ LW_GRID_HEADING, column });
  g_auto (LwPainter) painter = { 0 };

  lw_painter_init (&painter, GTK_WIDGET (self), NULL);
  return GRAPHENE_RECT_INIT (box.origin.x + PADDING, box.origin.y + self->line_height + 2,
                             measure_offer (self, &painter, column), self->line_height);
}

/* Values are in a fixed-width font, so of those only the longest is measured. */
static float
measure_column (LwWarpGrid *self, LwPainter *painter, guint column)
{
  const LwLaneValues *values = lw_warp_watch_get_values (self->watch, column);
  float width =
      fmaxf (lw_painter_measure (painter, lw_warp_watch_get_expression (self->watch, column),
                                 LW_TEXT_BOLD) +
                 (lw_warp_grid_is_automatic (self, (int) column) ? self->pin_width : 0),
             lw_painter_measure (painter, values->pattern, LW_TEXT_CODE | LW_TEXT_SMALL) +
                 measure_offer (self, painter, (int) column));
  const char *last_error = NULL;
  gsize longest = 0;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      const LwLaneCell *cell = &values->cells[lane];
      LwTextStyle style;
      g_autofree char *text = decorate (cell, &style);

      if (text == NULL ||
          (cell->error != LW_CELL_ERROR_NONE ? g_strcmp0 (cell->text, last_error) == 0
                                             : strlen (text) <= longest))
        continue;
      if (cell->error != LW_CELL_ERROR_NONE)
        last_error = cell->text;
      else if (g_str_is_ascii (text))
        longest = strlen (text);
      width = fmaxf (width, lw_painter_measure (painter, text, style));
    }
  return CLAMP (width + 2 * PADDING + 1, MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH);
}

static void
add_column (LwWarpGrid *self, float width)
{
  float edge = get_edge (self, (int) self->edges->len - 2) + width;

  g_array_append_val (self->edges, edge);
}

void
lw_warp_grid_measure_columns (LwWarpGrid *self)
{
  g_auto (LwPainter) painter = { 0 };
  float thread_width;

  lw_painter_init (&painter, GTK_WIDGET (self), NULL);
  self->line_height = lw_painter_get_line_height (&painter);
  self->number_width = fmaxf (MARKER_WIDTH + lw_painter_measure (&painter, "31", LW_TEXT_CODE),
                              PADDING + lw_painter_measure (&painter, _ ("Lane"), LW_TEXT_BOLD));
  /* Translators: marks a column that Warp Watch has chosen itself. */
  self->pin_width = lw_painter_measure (&painter, _ ("auto"), LW_TEXT_SMALL) + PADDING / 2;
  thread_width = lw_painter_measure (&painter, "threadIdx", LW_TEXT_BOLD);
  for (guint lane = 7; lane < LW_WARP_SIZE; lane += 8)
    {
      g_autofree char *thread = lw_warp_watch_dup_thread (self->watch, lane);

      thread_width = fmaxf (thread_width, lw_painter_measure (&painter, thread, LW_TEXT_CODE));
    }

  g_array_set_size (self->edges, 0);
  add_column (self, self->number_width + thread_width + 2.5F * PADDING);
  for (guint i = 0; i < lw_warp_watch_get_n_columns (self->watch); i++)
    add_column (self, measure_column (self, &painter, i));
  add_column (self, lw_painter_measure (&painter, _ ("+ add watch"), LW_TEXT_ITALIC) + 3 * PADDING);
}

static graphene_rect_t
narrow (graphene_rect_t box, float left, float right)
{
  return GRAPHENE_RECT_INIT (box.origin.x + left, box.origin.y, box.size.width - left - right,
                             box.size.height);
}

static gboolean
is_in_sight (GtkAdjustment *adjustment, float start, float length)
{
  double value = gtk_adjustment_get_value (adjustment);

  return start + length > value && start < value + gtk_adjustment_get_page_size (adjustment);
}

static void
paint_cell (LwPainter *painter, graphene_rect_t box, const LwLaneCell *cell)
{
  const LwPalette *colors = &painter->colors;
  const GdkRGBA *color = &colors->text;
  LwTextStyle style;
  g_autofree char *text = decorate (cell, &style);

  if (cell->is_changed)
    color = &colors->changed;
  else if (cell->error == LW_CELL_ERROR_SHADOW || cell->is_not_finite)
    color = &colors->warning;
  else if (cell->error != LW_CELL_ERROR_NONE)
    color = &colors->dim;

  if (cell->is_not_finite)
    lw_painter_fill (painter, box, &colors->warning, 0.2F);
  lw_painter_write (painter, narrow (box, PADDING, PADDING), text,
                    style | (cell->is_changed ? LW_TEXT_BOLD : 0), color);
}

static void
paint_lane (LwWarpGrid *self, LwPainter *painter, guint lane, gboolean is_faulting)
{
  const LwPalette *colors = &painter->colors;
  LwLaneRole role = lw_view_get_lane_role (lw_warp_watch_get_view (self->watch), lane);
  graphene_rect_t box = lw_warp_grid_get_box (self, (LwGridCell){ (int) lane, LW_GRID_LANES });
  LwLaneLook look = lw_view_get_lane_look (lw_warp_watch_get_view (self->watch), lane);
  gboolean waits = look == LW_LANE_LOOK_BARRIER || look == LW_LANE_LOOK_RECONVERGING;
  graphene_rect_t row = box;
  const char *absence = lw_view_get_absence (lw_warp_watch_get_view (self->watch),
                                             lw_model_get_inferior (self->watch), lane);
  const GdkRGBA *color = is_faulting ? &colors->changed : &colors->dim;
  g_autofree char *thread = lw_warp_watch_dup_thread (self->watch, lane);
  char number[4];

  row.size.width = (float) gtk_widget_get_width (GTK_WIDGET (self));
  if (role == LW_LANE_ROLE_FOCUS)
    lw_painter_fill (painter, row, &colors->focus_background, 1);
  else if (waits)
    lw_painter_fill (painter, row, lw_lane_look_get_color (look), 0.16F);
  else if (role == LW_LANE_ROLE_DIVERGED)
    lw_painter_fill (painter, row, &colors->diverged_background, 1);
  if (is_faulting)
    {
      lw_painter_fill (painter, row, &colors->fault, 0.16F);
      lw_painter_write (painter, narrow (box, 17, 0), "!", LW_TEXT_BOLD, color);
    }

  if (role == LW_LANE_ROLE_FOCUS)
    lw_painter_write (painter, narrow (box, 5, 0), "▶", LW_TEXT_SMALL, &colors->focus);
  else if (waits || role == LW_LANE_ROLE_DIVERGED)
    lw_painter_write (painter, narrow (box, 5, 0), lw_lane_look_get_sign (look),
                      LW_TEXT_SMALL | (waits ? LW_TEXT_BOLD : 0),
                      waits ? lw_lane_look_get_color (look) : &colors->dim);

  g_snprintf (number, sizeof number, "%u", lane);
  lw_painter_write (painter, narrow (box, 0, box.size.width - self->number_width), number,
                    LW_TEXT_CODE | LW_TEXT_RIGHT, color);
  lw_painter_write (painter, narrow (box, self->number_width, PADDING), thread,
                    LW_TEXT_CODE | LW_TEXT_RIGHT, color);
  lw_painter_write (painter, narrow (row, box.size.width + PADDING, 0), absence,
                    LW_TEXT_ITALIC | LW_TEXT_SMALL, &colors->dim);
}

static void
paint_heading (LwWarpGrid *self, LwPainter *painter, int column)
{
  graphene_rect_t box = narrow (
      lw_warp_grid_get_box (self, (LwGridCell){ LW_GRID_HEADING, column }), PADDING, PADDING);
  graphene_rect_t offer = lw_warp_grid_get_offer_box (self, column);
  const LwPalette *colors = &painter->colors;

  box.origin.y += 3;
  box.size.height = self->line_height;
  if (column == LW_GRID_LANES)
    {
      lw_painter_write (painter,
                        narrow (box, -PADDING, box.size.width + PADDING - self->number_width),
                        _ ("Lane"), LW_TEXT_BOLD | LW_TEXT_RIGHT, &colors->text);
      lw_painter_write (painter, box, "threadIdx", LW_TEXT_BOLD | LW_TEXT_RIGHT, &colors->text);
    }
  else if (column == count_columns (self))
    lw_painter_write (painter, box, _ ("+ add watch"), LW_TEXT_ITALIC | LW_TEXT_RIGHT,
                      &colors->dim);
  else
    {
      graphene_rect_t pin = lw_warp_grid_get_pin_box (self, column);
      g_autofree char *offered = dup_offer (self, column);

      if (pin.size.width > 0)
        lw_painter_write (painter, pin, _ ("auto"), LW_TEXT_SMALL, &colors->dim);
      lw_painter_write (painter, narrow (box, pin.size.width, 0),
                        lw_warp_watch_get_expression (self->watch, (guint) column),
                        (pin.size.width > 0 ? LW_TEXT_ITALIC : LW_TEXT_BOLD) | LW_TEXT_RIGHT,
                        &colors->text);
      box.origin.y += self->line_height - 1;
      lw_painter_write (painter, offer, offered, LW_TEXT_SMALL,
                        get_warning (self, column) != NULL ? &colors->warning : &colors->dim);
      lw_painter_write (painter, narrow (box, offer.size.width, 0),
                        lw_warp_watch_get_values (self->watch, (guint) column)->pattern,
                        LW_TEXT_CODE | LW_TEXT_SMALL | LW_TEXT_RIGHT, &colors->accent);
    }
}

static void
paint_cursor (LwWarpGrid *self, LwPainter *painter, gboolean is_in_part)
{
  if (is_in_part && gtk_widget_is_focus (GTK_WIDGET (self)))
    lw_painter_outline (painter, lw_warp_grid_get_box (self, self->cursor),
                        &painter->colors.accent);
}

/* The headings and lane numbers cover what has scrolled under them, so each part is clipped. */
static void
push_clip (LwWarpGrid *self, GtkSnapshot *snapshot, gboolean past_lanes, gboolean past_headings)
{
  graphene_rect_t corner =
      lw_warp_grid_get_box (self, (LwGridCell){ LW_GRID_HEADING, LW_GRID_LANES });

  gtk_snapshot_push_clip (
      snapshot, &GRAPHENE_RECT_INIT (corner.origin.x + (past_lanes ? corner.size.width : 0),
                                     corner.origin.y + (past_headings ? corner.size.height : 0),
                                     (float) gtk_widget_get_width (GTK_WIDGET (self)),
                                     (float) gtk_widget_get_height (GTK_WIDGET (self))));
}

static void
paint_rows (LwWarpGrid *self, LwPainter *painter)
{
  guint32 faulting = lw_warp_watch_get_faulting_lanes (self->watch);

  push_clip (self, painter->snapshot, FALSE, TRUE);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    paint_lane (self, painter, lane, (faulting >> lane & 1) != 0);
  paint_cursor (self, painter, self->cursor.lane >= 0 && self->cursor.column < 0);
  gtk_snapshot_pop (painter->snapshot);

  push_clip (self, painter->snapshot, TRUE, TRUE);
  for (int column = 0; column < count_columns (self); column++)
    for (int lane = 0; lane < LW_WARP_SIZE; lane++)
      {
        graphene_rect_t box = lw_warp_grid_get_box (self, (LwGridCell){ lane, column });

        if (is_in_sight (self->horizontal, box.origin.x, box.size.width))
          paint_cell (painter, box,
                      &lw_warp_watch_get_values (self->watch, (guint) column)->cells[lane]);
      }
  paint_cursor (self, painter, self->cursor.lane >= 0 && self->cursor.column >= 0);
  gtk_snapshot_pop (painter->snapshot);
}

void
lw_warp_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  LwWarpGrid *self = LW_WARP_GRID (widget);
  graphene_rect_t corner =
      lw_warp_grid_get_box (self, (LwGridCell){ LW_GRID_HEADING, LW_GRID_LANES });
  g_auto (LwPainter) painter = { 0 };

  lw_painter_init (&painter, widget, snapshot);
  if (lw_warp_watch_get_view (self->watch) != NULL)
    paint_rows (self, &painter);

  paint_heading (self, &painter, LW_GRID_LANES);
  paint_cursor (self, &painter, self->cursor.lane < 0 && self->cursor.column < 0);
  lw_painter_fill (&painter,
                   GRAPHENE_RECT_INIT (0, corner.origin.y + corner.size.height - 1,
                                       (float) gtk_widget_get_width (widget), 1),
                   &painter.colors.rule, 1);

  push_clip (self, snapshot, TRUE, FALSE);
  for (int column = 0; column <= count_columns (self); column++)
    paint_heading (self, &painter, column);
  paint_cursor (self, &painter, self->cursor.lane < 0 && self->cursor.column >= 0);
  gtk_snapshot_pop (snapshot);
}
