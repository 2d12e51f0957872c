#include "panels/base/lw-heat-picture.h"

#include <math.h>
#include <string.h>

#define SLICE_USEC 20000
#define N_SHADES 256
/* Smaller cells have no room for a sign. A few of those get a ring; many are seen by colour. */
#define MIN_SIGN_SIZE 7
#define MAX_RINGS 128
#define RING_RADIUS 5
#define MAX_DOT_RADIUS 2.5

#define NAN_COLOR 0xffe82fd0
#define INFINITE_COLOR 0xffff6a1a
#define EMPTY_COLOR 0x60303030
#define PENDING_COLOR 0x1c0e0e0e
#define MARKED_COLOR 0xffffffff
#define CHANGED_COLOR 0xffe5232b
#define SIGNED_KINDS (LW_HEAT_NAN | LW_HEAT_INFINITE | LW_HEAT_MARKED | LW_HEAT_CHANGED)

/* The cells that fall on one pixel, or the one cell that covers several. */
typedef struct
{
  double sum; /* of their places on the scale */
  guint count;
  guint kinds;
} Bin;

typedef struct
{
  graphene_rect_t box;
  guint kinds;
} Sign;

/* The pixels of a line that show the same columns. */
typedef struct
{
  int end_pixel;
  guint first, end;
} Run;

struct _LwHeatPicture
{
  LwHeatScene scene; /* in device pixels */
  cairo_surface_t *surface;
  int next_line;
  guint kinds;
  GArray *signs;
  GArray *dots; /* the boxes (graphene_rect_t) of cells */
  LwHeatCell *cells;
  guint32 shades[N_SHADES];
};

GdkRGBA
lw_heat_get_special_color (double value)
{
  guint32 argb = isnan (value) ? NAN_COLOR : INFINITE_COLOR;

  return (GdkRGBA){ (float) (argb >> 16 & 0xff) / 255, (float) (argb >> 8 & 0xff) / 255,
                    (float) (argb & 0xff) / 255, 1 };
}

/* Lightness rises all the way, so the scale also reads in grey. @share is from 0 to 1. */
GdkRGBA
lw_heat_color (double share)
{
  static const GdkRGBA stops[] = {
    { 0.13F, 0.11F, 0.38F, 1 }, { 0.14F, 0.35F, 0.62F, 1 }, { 0.11F, 0.58F, 0.60F, 1 },
    { 0.45F, 0.78F, 0.42F, 1 }, { 0.98F, 0.93F, 0.45F, 1 },
  };
  guint last = G_N_ELEMENTS (stops) - 1;
  guint i = MIN ((guint) (share * last), last - 1);
  float rest = (float) (share * last - i);

  return (GdkRGBA){ stops[i].red + (stops[i + 1].red - stops[i].red) * rest,
                    stops[i].green + (stops[i + 1].green - stops[i].green) * rest,
                    stops[i].blue + (stops[i + 1].blue - stops[i].blue) * rest, 1 };
}

/* In halves, because the span of two doubles can overflow. */
static inline double
get_share (const LwHeatScene *scene, double value)
{
  double span = scene->high / 2 - scene->low / 2;
  double share = span > 0 ? (value / 2 - scene->low / 2) / span : 0.5;

  return CLAMP (share, 0, 1);
}

/* Whether text on a cell of the finite @value should be dark. */
gboolean
lw_heat_is_light (const LwHeatScene *scene, double value)
{
  return get_share (scene, value) > 0.6;
}

guint
lw_heat_axis_get_cell (const LwHeatAxis *self, double pixel)
{
  double cell = floor ((pixel + self->offset) / self->size);

  return (guint) CLAMP (cell, 0, self->count - 1);
}

double
lw_heat_axis_get_start (const LwHeatAxis *self, guint cell)
{
  return ceil (cell * self->size - self->offset);
}

/* Gives the cells from @first to before @end, which start at @pixel. Returns the pixel after. */
static int
take_cells (const LwHeatAxis *axis, int pixel, guint *first, guint *end)
{
  int next = pixel + 1;

  *first = lw_heat_axis_get_cell (axis, pixel);
  while (next < axis->length && lw_heat_axis_get_cell (axis, next) == *first)
    next++;
  *end = MAX (lw_heat_axis_get_cell (axis, next), *first + 1);
  if (next == axis->length && axis->size < 1 && *end + 1 / axis->size >= axis->count)
    *end = axis->count;
  return next;
}

static void
scale_axis (LwHeatAxis *axis, int factor)
{
  axis->size *= factor;
  axis->offset *= factor;
  axis->length *= factor;
}

LwHeatPicture *
lw_heat_picture_new (const LwHeatScene *scene)
{
  LwHeatPicture *self = g_new0 (LwHeatPicture, 1);

  self->scene = *scene;
  scale_axis (&self->scene.x, scene->scale_factor);
  scale_axis (&self->scene.y, scene->scale_factor);
  self->surface =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, self->scene.x.length, self->scene.y.length);
  self->signs = g_array_new (FALSE, FALSE, sizeof (Sign));
  self->dots = g_array_new (FALSE, FALSE, sizeof (graphene_rect_t));
  self->cells = g_new (LwHeatCell, scene->x.count);

  for (guint i = 0; i < N_SHADES; i++)
    {
      GdkRGBA color = lw_heat_color (i / (N_SHADES - 1.0));

      self->shades[i] = 0xffU << 24 | (guint) (color.red * 255) << 16 |
                        (guint) (color.green * 255) << 8 | (guint) (color.blue * 255);
    }
  return self;
}

void
lw_heat_picture_free (LwHeatPicture *self)
{
  cairo_surface_destroy (self->surface);
  g_array_unref (self->signs);
  g_array_unref (self->dots);
  g_free (self->cells);
  g_free (self);
}

static inline void
add_cell (const LwHeatScene *scene, Bin *bin, const LwHeatCell *cell)
{
  bin->kinds |= cell->flags;
  if (cell->flags & LW_HEAT_VALUELESS)
    return;

  if (isfinite (cell->value))
    {
      bin->sum += get_share (scene, cell->value);
      bin->count++;
    }
  else
    bin->kinds |= isnan (cell->value) ? LW_HEAT_NAN : LW_HEAT_INFINITE;
}

static gboolean
has_room_for_signs (const LwHeatPicture *self)
{
  return MIN (self->scene.x.size, self->scene.y.size) >= MIN_SIGN_SIZE * self->scene.scale_factor;
}

/* 0 for kinds that have no colour of their own. */
static guint32
get_kind_color (guint kinds)
{
  return kinds & LW_HEAT_NAN        ? NAN_COLOR
         : kinds & LW_HEAT_INFINITE ? INFINITE_COLOR
         : kinds & LW_HEAT_MARKED   ? MARKED_COLOR
         : kinds & LW_HEAT_CHANGED  ? CHANGED_COLOR
                                    : 0;
}

/* To a quarter. The channels of a pixel are multiplied by its opacity. */
static guint32
fade (guint32 color)
{
  return color >> 2 & 0x3f3f3f3f;
}

static guint32
get_shade (const LwHeatPicture *self, const Bin *bin)
{
  guint32 shade = self->shades[(guint) (bin->sum / bin->count * (N_SHADES - 1))];
  guint owners = bin->kinds & (LW_HEAT_OF_FOCUS | LW_HEAT_OF_WARP | LW_HEAT_UNOWNED);

  return owners == LW_HEAT_UNOWNED ? fade (shade) : shade;
}

static guint32
get_color (const LwHeatPicture *self, const Bin *bin)
{
  guint32 color = get_kind_color (
      has_room_for_signs (self) ? bin->kinds & (LW_HEAT_NAN | LW_HEAT_INFINITE) : bin->kinds);

  if (color != 0)
    return color;
  if (bin->count > 0)
    return get_shade (self, bin);
  if (bin->kinds & LW_HEAT_EMPTY)
    return EMPTY_COLOR;
  return bin->kinds & LW_HEAT_PENDING ? PENDING_COLOR : 0;
}

static void
note_sign (LwHeatPicture *self, guint kinds, guint row, guint column)
{
  const LwHeatScene *scene = &self->scene;
  gboolean has_room = has_room_for_signs (self);
  gboolean has_sign = kinds & (has_room ? SIGNED_KINDS | LW_HEAT_EMPTY : SIGNED_KINDS) &&
                      (has_room || self->signs->len <= MAX_RINGS);
  Sign sign;

  self->kinds |= kinds;
  if (!has_sign && !(kinds & LW_HEAT_OF_FOCUS))
    return;

  sign = (Sign){ GRAPHENE_RECT_INIT ((float) lw_heat_axis_get_start (&scene->x, column),
                                     (float) lw_heat_axis_get_start (&scene->y, row),
                                     (float) scene->x.size, (float) scene->y.size),
                 kinds };
  if (has_sign)
    g_array_append_val (self->signs, sign);
  if (kinds & LW_HEAT_OF_FOCUS)
    g_array_append_val (self->dots, sign.box);
}

/* Draws the lines of pixels that show the same rows. */
static void
draw_band (LwHeatPicture *self, const Run *runs, guint n_runs)
{
  const LwHeatScene *scene = &self->scene;
  gsize stride = cairo_image_surface_get_stride (self->surface);
  guint8 *data = cairo_image_surface_get_data (self->surface);
  guint32 *line = (guint32 *) (data + self->next_line * stride);
  g_autofree Bin *bins = g_new0 (Bin, n_runs);
  guint left = runs[0].first;
  guint top;
  guint bottom;
  int end_line = take_cells (&scene->y, self->next_line, &top, &bottom);
  int pixel = 0;

  for (guint row = top; row < bottom; row++)
    {
      scene->source->read (scene->data, row, left, runs[n_runs - 1].end - left, self->cells);
      for (guint i = 0; i < n_runs; i++)
        for (guint column = runs[i].first; column < runs[i].end; column++)
          add_cell (scene, &bins[i], &self->cells[column - left]);
    }

  for (guint i = 0; i < n_runs; i++)
    {
      guint32 color = get_color (self, &bins[i]);

      while (pixel < runs[i].end_pixel)
        line[pixel++] = color;
      if (bins[i].kinds != 0)
        note_sign (self, bins[i].kinds, top, runs[i].first);
    }
  while (++self->next_line < end_line)
    memcpy (data + self->next_line * stride, line, stride);
}

static void
set_color (cairo_t *cr, guint32 color)
{
  cairo_set_source_rgb (cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                        (color & 0xff) / 255.0);
}

/* In a black casing, which shows on any shade. */
static void
stroke_cased (cairo_t *cr, guint32 color, double width)
{
  set_color (cr, 0);
  cairo_set_line_width (cr, width + 2);
  cairo_stroke_preserve (cr);
  set_color (cr, color);
  cairo_set_line_width (cr, width);
  cairo_stroke (cr);
}

/* A cross for NaN, a ring for infinity and a slash for no value: colour is not the only signal. */
static void
draw_sign (cairo_t *cr, guint kinds, graphene_rect_t box)
{
  double side = MIN (box.size.width, box.size.height);
  double reach = side * 0.25;
  graphene_point_t center;

  graphene_rect_get_center (&box, &center);
  if (kinds & (LW_HEAT_NAN | LW_HEAT_EMPTY))
    {
      cairo_move_to (cr, center.x - reach, center.y + reach);
      cairo_line_to (cr, center.x + reach, center.y - reach);
    }
  if (kinds & LW_HEAT_NAN)
    {
      cairo_move_to (cr, center.x - reach, center.y - reach);
      cairo_line_to (cr, center.x + reach, center.y + reach);
    }
  else if (kinds & LW_HEAT_INFINITE)
    cairo_arc (cr, center.x, center.y, reach, 0, 2 * G_PI);
  set_color (cr, kinds & LW_HEAT_EMPTY ? 0x808080 : 0xffffff);
  cairo_set_line_width (cr, MAX (side / 12, 1.2));
  cairo_stroke (cr);

  if (kinds & LW_HEAT_CHANGED)
    {
      double leg = MAX (side * 0.4, 5);

      cairo_move_to (cr, box.origin.x, box.origin.y);
      cairo_rel_line_to (cr, leg, 0);
      cairo_rel_line_to (cr, -leg, leg);
      set_color (cr, CHANGED_COLOR);
      cairo_fill (cr);
    }
  if (kinds & LW_HEAT_MARKED)
    {
      cairo_rectangle (cr, box.origin.x + 1.5, box.origin.y + 1.5, box.size.width - 3,
                       box.size.height - 3);
      stroke_cased (cr, MARKED_COLOR, 1);
    }
}

/* In the middle of a small cell. In a large one it keeps clear of the number. */
static void
draw_dot (cairo_t *cr, graphene_rect_t box, int scale_factor)
{
  double side = MIN (box.size.width, box.size.height);
  double radius = CLAMP (side / 4, 1.5 * scale_factor, MAX_DOT_RADIUS * scale_factor);
  double inset = side < 8 * radius ? side / 2 : radius + 1.5;

  cairo_arc (cr, box.origin.x + box.size.width - inset, box.origin.y + inset, radius + 0.5, 0,
             2 * G_PI);
  set_color (cr, 0xffffff);
  cairo_fill_preserve (cr);
  set_color (cr, 0);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
}

/* A sample cell of one kind, for the legend. */
void
lw_heat_draw_key (cairo_t *cr, guint kind, graphene_rect_t box)
{
  GdkRGBA middle = lw_heat_color (0.5);

  if (kind & (LW_HEAT_NAN | LW_HEAT_INFINITE))
    set_color (cr, get_kind_color (kind));
  else if (kind & (LW_HEAT_OF_FOCUS | LW_HEAT_OF_WARP))
    gdk_cairo_set_source_rgba (cr, &middle);
  else
    cairo_set_source_rgba (cr, 0.5, 0.5, 0.5, 0.38);
  cairo_rectangle (cr, box.origin.x, box.origin.y, box.size.width, box.size.height);
  cairo_fill (cr);
  draw_sign (cr, kind, box);
  if (kind & LW_HEAT_OF_FOCUS)
    draw_dot (cr, box, 1);
}

static void
draw_tile_lines (cairo_t *cr, const LwHeatAxis *axis, gboolean is_x, int across)
{
  guint last = lw_heat_axis_get_cell (axis, axis->length);
  double width = axis->size >= MIN_SIGN_SIZE ? 2 : 1;

  if (axis->tile * axis->size < MIN_SIGN_SIZE)
    return;

  for (guint cell = (lw_heat_axis_get_cell (axis, 0) / axis->tile + 1) * axis->tile; cell <= last;
       cell += axis->tile)
    {
      double at = lw_heat_axis_get_start (axis, cell) - 1;

      cairo_rectangle (cr, is_x ? at : 0, is_x ? 0 : at, is_x ? width : across,
                       is_x ? across : width);
    }
  cairo_fill (cr);
}

static void
draw_overlay (LwHeatPicture *self)
{
  const LwHeatScene *scene = &self->scene;
  cairo_t *cr = cairo_create (self->surface);

  gdk_cairo_set_source_rgba (cr, &scene->background);
  draw_tile_lines (cr, &scene->x, TRUE, scene->y.length);
  draw_tile_lines (cr, &scene->y, FALSE, scene->x.length);

  for (guint i = 0; i < self->signs->len; i++)
    {
      const Sign *sign = &g_array_index (self->signs, Sign, i);
      graphene_point_t center;

      graphene_rect_get_center (&sign->box, &center);
      if (has_room_for_signs (self))
        draw_sign (cr, sign->kinds, sign->box);
      else if (self->signs->len <= MAX_RINGS)
        {
          cairo_arc (cr, center.x, center.y, RING_RADIUS * scene->scale_factor, 0, 2 * G_PI);
          stroke_cased (cr, get_kind_color (sign->kinds), 1.5 * scene->scale_factor);
        }
    }
  for (guint i = 0; i < self->dots->len; i++)
    draw_dot (cr, g_array_index (self->dots, graphene_rect_t, i), scene->scale_factor);
  cairo_destroy (cr);
}

/* Draws for a few milliseconds. Once it is done, it returns the picture and the @kinds in it. */
GdkTexture *
lw_heat_picture_advance (LwHeatPicture *self, guint *kinds)
{
  const LwHeatScene *scene = &self->scene;
  gint64 deadline = g_get_monotonic_time () + SLICE_USEC;
  gsize stride = cairo_image_surface_get_stride (self->surface);
  g_autofree Run *runs = g_new (Run, scene->x.length);
  g_autoptr (GBytes) pixels = NULL;
  guint n_runs = 0;

  for (int pixel = 0; pixel < scene->x.length; pixel = runs[n_runs++].end_pixel)
    runs[n_runs].end_pixel = take_cells (&scene->x, pixel, &runs[n_runs].first, &runs[n_runs].end);

  while (self->next_line < scene->y.length)
    {
      if (g_get_monotonic_time () > deadline)
        return NULL;
      draw_band (self, runs, n_runs);
    }

  cairo_surface_mark_dirty (self->surface);
  draw_overlay (self);
  cairo_surface_flush (self->surface);
  *kinds = self->kinds;
  pixels = g_bytes_new_with_free_func (
      cairo_image_surface_get_data (self->surface), stride * scene->y.length,
      (GDestroyNotify) cairo_surface_destroy, cairo_surface_reference (self->surface));
  return gdk_memory_texture_new (scene->x.length, scene->y.length, GDK_MEMORY_DEFAULT, pixels,
                                 stride);
}
