/* The heat map's geometry and drawing. */

#include <glib/gi18n.h>
#include <math.h>

#include "core/base/lw-text.h"
#include "panels/base/lw-heat-map-private.h"
#include "panels/base/lw-locatable.h"
#include "panels/base/lw-painter.h"
#include "panels/base/lw-widget.h"

#define MARGIN 8
#define LINE_HEIGHT 18
#define KEY_SIZE 12
#define MAX_CELL_SIZE 56
/* Cells are square unless the map would then be thinner than this. */
#define MIN_MAP_SIZE 40
#define MIN_TEXT_WIDTH 22
#define SCALE_WIDTH 128

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwHeatMap,
                               lw_heat_map,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

/* @source is static. */
LwHeatMap *
lw_heat_map_new (const LwHeatSource *source, gpointer data, const char *label)
{
  LwHeatMap *self = g_object_new (LW_TYPE_HEAT_MAP, NULL);

  self->scene.source = source;
  self->scene.data = data;
  self->shows_axes = source->has_axes;
  lw_widget_set_label (self, label);
  return self;
}

static void
stop_drawing (LwHeatMap *self)
{
  g_clear_handle_id (&self->picture_source, g_source_remove);
  g_clear_pointer (&self->picture, lw_heat_picture_free);
}

/* Call it when cells have changed. It is cheap: they are read when the map is next painted. */
static void
lw_heat_map_update (LwHeatMap *self)
{
  stop_drawing (self);
  self->is_stale = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Whether the picture on screen is still the old one. */
gboolean
lw_heat_map_is_busy (LwHeatMap *self)
{
  return self->picture != NULL;
}

static gboolean
is_empty (LwHeatMap *self)
{
  return self->scene.x.length <= 0 || self->scene.y.length <= 0;
}

static guint
get_row_number (LwHeatMap *self, guint row)
{
  return self->is_wrapped ? row * self->scene.x.count : row;
}

static void
fit_axis (LwHeatAxis *axis, double square, double room, double zoom)
{
  double size = MAX (square, MIN (MIN_MAP_SIZE, room) / axis->count);

  size = MAX (size, MIN (square * zoom, MAX_CELL_SIZE));
  axis->size = size >= 4 ? floor (size) : size;
  axis->length = (int) MIN (ceil (axis->size * axis->count), room);
  axis->offset = CLAMP (axis->offset, 0, MAX (axis->size * axis->count - axis->length, 0));
}

void
lw_heat_map_lay_out (LwHeatMap *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  LwHeatScene *scene = &self->scene;
  g_auto (LwPainter) painter = { 0 };
  g_autofree char *widest = g_strdup_printf ("%u", get_row_number (self, scene->y.count));
  double width;
  double height;
  double square;

  self->origin = GRAPHENE_POINT_INIT (MARGIN, MARGIN / 2.0F);
  if (self->shows_axes)
    {
      lw_painter_init (&painter, widget, NULL);
      self->origin.x += lw_painter_measure (&painter, widest, LW_TEXT_SMALL) + 4;
      self->origin.y = LINE_HEIGHT;
    }
  width = gtk_widget_get_width (widget) - self->origin.x - MARGIN;
  height = gtk_widget_get_height (widget) - self->origin.y - LINE_HEIGHT - MARGIN;

  lw_heat_map_update (self);
  if (scene->x.count == 0 || scene->y.count == 0 || width < 1 || height < 1)
    {
      scene->x.length = scene->y.length = 0;
      return;
    }

  square = MIN (MIN (width / scene->x.count, height / scene->y.count), MAX_CELL_SIZE);
  self->zoom = CLAMP (self->zoom, 1, MAX_CELL_SIZE / square);
  fit_axis (&scene->x, square, width, self->zoom);
  fit_axis (&scene->y, square, height, self->zoom);
}

/* Another shape resets the zoom and the cursor. An empty one shows nothing, and keeps them. */
void
lw_heat_map_set_shape (LwHeatMap *self, guint n_rows, guint n_columns)
{
  gboolean is_same = n_rows == self->scene.y.count && n_columns == self->scene.x.count;

  if (!is_same)
    g_clear_object (&self->texture);
  if (n_rows > 0 && n_columns > 0 &&
      (n_rows != self->shown_rows || n_columns != self->shown_columns))
    {
      self->shown_rows = n_rows;
      self->shown_columns = n_columns;
      self->zoom = 1;
      self->cursor_row = self->cursor_column = -1;
    }
  self->scene.y.count = n_rows;
  self->scene.x.count = n_columns;
  lw_heat_map_lay_out (self);
}

/* Draws a line every so many rows and columns; 0 for none. */
void
lw_heat_map_set_tiles (LwHeatMap *self, guint n_rows, guint n_columns)
{
  self->scene.y.tile = n_rows;
  self->scene.x.tile = n_columns;
  lw_heat_map_update (self);
}

/* For a source whose rows and columns mean something in only some of its shapes. */
void
lw_heat_map_set_axes_shown (LwHeatMap *self, gboolean shows_axes)
{
  self->shows_axes = shows_axes;
  lw_heat_map_lay_out (self);
}

/* For one long row that is cut into lines: the axis then numbers a line by its first cell. */
void
lw_heat_map_set_wrapped (LwHeatMap *self, gboolean is_wrapped)
{
  self->is_wrapped = is_wrapped;
  lw_heat_map_lay_out (self);
}

/* The finite values at the ends of the colour scale. Without texts the scale is not shown. */
void
lw_heat_map_set_scale (
    LwHeatMap *self, double low, double high, const char *low_text, const char *high_text)
{
  self->scene.low = low;
  self->scene.high = high;
  lw_text_set (&self->low_text, low_text);
  lw_text_set (&self->high_text, high_text);
  lw_heat_map_update (self);
}

/* What the legend calls marked cells. */
void
lw_heat_map_set_mark_label (LwHeatMap *self, const char *label)
{
  if (lw_text_set (&self->mark_label, label))
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

graphene_rect_t
lw_heat_map_get_cell_bounds (LwHeatMap *self, guint row, guint column)
{
  return GRAPHENE_RECT_INIT (self->origin.x +
                                 (float) lw_heat_axis_get_start (&self->scene.x, column),
                             self->origin.y + (float) lw_heat_axis_get_start (&self->scene.y, row),
                             (float) self->scene.x.size, (float) self->scene.y.size);
}

static gboolean
continue_drawing (gpointer data)
{
  LwHeatMap *self = data;
  GdkTexture *texture = lw_heat_picture_advance (self->picture, &self->kinds);

  if (texture == NULL)
    return G_SOURCE_CONTINUE;

  g_clear_object (&self->texture);
  self->texture = texture;
  if (self->picture_source != 0)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  stop_drawing (self);
  return G_SOURCE_REMOVE;
}

/* FALSE at the first text that does not fit. Without @draws it only tries them. */
static gboolean
fit_texts (LwHeatMap *self, LwPainter *painter, gboolean draws)
{
  const LwHeatScene *scene = &self->scene;
  guint bottom = lw_heat_axis_get_cell (&scene->y, scene->y.length - 1);
  guint right = lw_heat_axis_get_cell (&scene->x, scene->x.length - 1);

  for (guint row = lw_heat_axis_get_cell (&scene->y, 0); row <= bottom; row++)
    for (guint column = lw_heat_axis_get_cell (&scene->x, 0); column <= right; column++)
      {
        graphene_rect_t box = lw_heat_map_get_cell_bounds (self, row, column);
        g_autofree char *text = NULL;
        LwHeatCell cell;
        float shade;

        /* A number that the edge cuts would read as another. */
        if (box.origin.x < self->origin.x ||
            box.origin.x + box.size.width > self->origin.x + (float) scene->x.length)
          continue;
        scene->source->read (scene->data, row, column, 1, &cell);
        if ((cell.flags & LW_HEAT_VALUELESS) || !isfinite (cell.value))
          continue;

        text = scene->source->get_text (scene->data, row, column);
        shade = lw_heat_is_light (scene, cell.value) ? 0 : 1;
        if (draws)
          lw_painter_write (painter, box, text, LW_TEXT_SMALL | LW_TEXT_CENTER,
                            cell.flags & LW_HEAT_UNOWNED ? &painter->colors.dim
                                                         : &(GdkRGBA){ shade, shade, shade, 0.9F });
        else if (lw_painter_measure (painter, text, LW_TEXT_SMALL) > box.size.width - 2)
          return FALSE;
      }
  return TRUE;
}

/* All or none: a few short numbers among blank cells would look singled out. */
static void
draw_texts (LwHeatMap *self, LwPainter *painter)
{
  if (fit_texts (self, painter, FALSE))
    fit_texts (self, painter, TRUE);
}

static void
draw_cursor (LwHeatMap *self, LwPainter *painter)
{
  graphene_rect_t box = lw_heat_map_get_cell_bounds (self, self->cursor_row, self->cursor_column);
  const GdkRGBA black = { 0, 0, 0, 1 };
  const GdkRGBA *rings[] = { &black, &painter->colors.focus, &painter->colors.focus, &black };

  graphene_rect_inset (&box, MIN (box.size.width / 2 - 4, 1), MIN (box.size.height / 2 - 4, 1));
  graphene_rect_round_extents (&box, &box);
  for (guint i = 0; i < G_N_ELEMENTS (rings); i++)
    {
      lw_painter_outline (painter, box, rings[i]);
      graphene_rect_inset (&box, -1, -1);
    }
}

static void
write_index (LwPainter *painter, graphene_rect_t box, guint index, LwTextStyle style)
{
  g_autofree char *text = g_strdup_printf ("%u", index);

  lw_painter_write (painter, box, text, LW_TEXT_SMALL | style, &painter->colors.dim);
}

static void
draw_axes (LwHeatMap *self, LwPainter *painter)
{
  const LwHeatAxis *x = &self->scene.x;
  const LwHeatAxis *y = &self->scene.y;
  graphene_rect_t top = GRAPHENE_RECT_INIT (self->origin.x, 0, (float) x->length, LINE_HEIGHT);
  graphene_rect_t left = GRAPHENE_RECT_INIT (0, self->origin.y, self->origin.x - 4, KEY_SIZE);

  write_index (painter, top, lw_heat_axis_get_cell (x, 0), LW_TEXT_PLAIN);
  if (x->count > 1)
    write_index (painter, top, lw_heat_axis_get_cell (x, x->length - 0.001), LW_TEXT_RIGHT);
  write_index (painter, left, get_row_number (self, lw_heat_axis_get_cell (y, 0)), LW_TEXT_RIGHT);
  left.origin.y += (float) y->length - KEY_SIZE;
  if (y->count > 1)
    write_index (painter, left, get_row_number (self, lw_heat_axis_get_cell (y, y->length - 0.001)),
                 LW_TEXT_RIGHT);
}

/* Writes at @pen, and moves it on. */
static void
write_word (LwPainter *painter, graphene_point_t *pen, const char *text, float gap)
{
  float width = lw_painter_measure (painter, text, LW_TEXT_SMALL) + 1;

  lw_painter_write (painter, GRAPHENE_RECT_INIT (pen->x, pen->y, width, KEY_SIZE), text,
                    LW_TEXT_SMALL, &painter->colors.text);
  pen->x += width + gap;
}

static void
draw_legend (LwHeatMap *self, LwPainter *painter)
{
  const struct
  {
    guint kind;
    const char *label;
  } keys[] = {
    { LW_HEAT_NAN, _ ("NaN") },           { LW_HEAT_INFINITE, _ ("infinite") },
    { LW_HEAT_MARKED, self->mark_label }, { LW_HEAT_CHANGED, _ ("changed") },
    { LW_HEAT_EMPTY, _ ("no value") },    { LW_HEAT_OF_FOCUS, _ ("thread") },
    { LW_HEAT_OF_WARP, _ ("warp") },
  };
  graphene_point_t pen = { self->origin.x, self->origin.y + (float) self->scene.y.length + MARGIN };

  if (self->low_text != NULL && self->high_text != NULL)
    {
      GskColorStop stops[9];
      graphene_rect_t bar;

      for (guint i = 0; i < G_N_ELEMENTS (stops); i++)
        stops[i] = (GskColorStop){ (float) i / 8, lw_heat_color (i / 8.0) };
      write_word (painter, &pen, self->low_text, 5);
      bar = GRAPHENE_RECT_INIT (pen.x, pen.y, SCALE_WIDTH, KEY_SIZE);
      pen.x += SCALE_WIDTH;
      gtk_snapshot_append_linear_gradient (painter->snapshot, &bar, &bar.origin, &pen, stops,
                                           G_N_ELEMENTS (stops));
      pen.x += 5;
      write_word (painter, &pen, self->high_text, 16);
    }

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if ((self->kinds & keys[i].kind) && keys[i].label != NULL)
      {
        graphene_rect_t box = GRAPHENE_RECT_INIT (pen.x, pen.y, KEY_SIZE, KEY_SIZE);
        cairo_t *cr = gtk_snapshot_append_cairo (painter->snapshot, &box);

        lw_heat_draw_key (cr, keys[i].kind, box);
        cairo_destroy (cr);
        pen.x += KEY_SIZE + 4;
        write_word (painter, &pen, keys[i].label, 12);
      }
}

static void
lw_heat_map_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  LwHeatMap *self = LW_HEAT_MAP (widget);
  LwHeatScene *scene = &self->scene;
  g_auto (LwPainter) painter = { 0 };
  graphene_rect_t box = { self->origin, { (float) scene->x.length, (float) scene->y.length } };

  if (is_empty (self))
    return;

  lw_painter_init (&painter, widget, snapshot);
  if (self->is_stale || scene->scale_factor != gtk_widget_get_scale_factor (widget) ||
      !gdk_rgba_equal (&scene->background, &painter.colors.background))
    {
      stop_drawing (self);
      scene->scale_factor = gtk_widget_get_scale_factor (widget);
      scene->background = painter.colors.background;
      self->is_stale = FALSE;
      self->picture = lw_heat_picture_new (scene);
      if (continue_drawing (self))
        self->picture_source = g_idle_add (continue_drawing, self);
    }

  gtk_snapshot_push_clip (snapshot, &box);
  if (self->texture != NULL)
    gtk_snapshot_append_texture (snapshot, self->texture, &box);
  if (scene->source->get_text != NULL && scene->x.size >= MIN_TEXT_WIDTH &&
      scene->y.size >= KEY_SIZE)
    draw_texts (self, &painter);
  if (self->cursor_row >= 0)
    draw_cursor (self, &painter);
  gtk_snapshot_pop (snapshot);

  if (self->shows_axes)
    draw_axes (self, &painter);
  draw_legend (self, &painter);
}

static void
lw_heat_map_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lw_heat_map_lay_out (LW_HEAT_MAP (widget));
  lw_widget_present_popovers (widget);
}

static gboolean
lw_heat_map_locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwHeatMap *self = LW_HEAT_MAP (locatable);
  char *end = NULL;
  guint64 row = g_str_has_prefix (name, "cell ") ? g_ascii_strtoull (name + 5, &end, 10) : 0;
  guint64 column = end != NULL && *end == ',' ? g_ascii_strtoull (end + 1, NULL, 10) : G_MAXUINT;

  if (is_empty (self) || row >= self->scene.y.count || column >= self->scene.x.count)
    return FALSE;
  *bounds = lw_heat_map_get_cell_bounds (self, (guint) row, (guint) column);
  return TRUE;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = lw_heat_map_locate;
}

static void
lw_heat_map_dispose (GObject *object)
{
  LwHeatMap *self = LW_HEAT_MAP (object);

  lw_widget_unparent_children (self);
  stop_drawing (self);
  g_clear_object (&self->texture);
  g_clear_pointer (&self->low_text, g_free);
  g_clear_pointer (&self->high_text, g_free);
  g_clear_pointer (&self->mark_label, g_free);

  G_OBJECT_CLASS (lw_heat_map_parent_class)->dispose (object);
}

static void
lw_heat_map_class_init (LwHeatMapClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_heat_map_dispose;
  widget_class->snapshot = lw_heat_map_snapshot;
  widget_class->size_allocate = lw_heat_map_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "heatmap");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
  lw_heat_map_class_init_input (widget_class);
}

static void
lw_heat_map_init (LwHeatMap *self)
{
  self->zoom = 1;
  self->cursor_row = self->cursor_column = self->hover_row = self->hover_column = -1;
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  lw_heat_map_init_input (self);
}
