#include "panels/warp/lw-access-diagram.h"

#include <glib/gi18n.h>
#include <math.h>

#include "panels/base/lw-locatable.h"
#include "panels/base/lw-painter.h"
#include "panels/base/lw-widget.h"

#define MARGIN 8.0F
#define LABEL_WIDTH 54.0F
#define ROW_HEIGHT 16.0F
#define WIRE_HEIGHT 46.0F
#define LANES_Y 2.0F
#define UNITS_Y (LANES_Y + ROW_HEIGHT + WIRE_HEIGHT)
#define NOTES_Y (UNITS_Y + ROW_HEIGHT)
/* Between lanes that are served apart, and between sectors that are no neighbours. */
#define GAP 6.0F
#define MAX_UNIT_WIDTH 160.0F

struct _LwAccessDiagram
{
  GtkWidget parent_instance;

  LwAccessPattern *pattern;
  guint32 selected; /* lanes */
  guint32 hovered;
};

static guint lane_clicked_signal;

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwAccessDiagram,
                               lw_access_diagram,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

static const LwFootprint *
get_footprint (LwAccessDiagram *self)
{
  return lw_access_pattern_get_footprint (self->pattern);
}

static const LwFootprintUnit *
get_unit (LwAccessDiagram *self, guint index)
{
  return &g_array_index (get_footprint (self)->units, LwFootprintUnit, index);
}

/* Box @index of a centred row of @count, with @gaps_before of the row's @n_gaps to its left. */
static graphene_rect_t
place_in_row (
    LwAccessDiagram *self, float y, guint index, guint count, guint gaps_before, guint n_gaps)
{
  float room = (float) gtk_widget_get_width (GTK_WIDGET (self)) - LABEL_WIDTH - 2 * MARGIN;
  float gap = fminf (GAP, room / (float) (4 * count));
  float step = fminf ((room - (float) n_gaps * gap) / (float) count, MAX_UNIT_WIDTH);
  float left = MARGIN + LABEL_WIDTH + (room - step * (float) count - gap * (float) n_gaps) / 2 +
               step * (float) index + gap * (float) gaps_before;

  return GRAPHENE_RECT_INIT (roundf (left), y, fmaxf (roundf (left + step) - roundf (left) - 1, 1),
                             ROW_HEIGHT);
}

static graphene_rect_t
get_lane_box (LwAccessDiagram *self, guint lane)
{
  guint group_size = lw_footprint_get_group_size (get_footprint (self));

  return place_in_row (self, LANES_Y, lane, LW_WARP_SIZE, lane / group_size,
                       LW_WARP_SIZE / group_size - 1);
}

static graphene_rect_t
get_unit_box (LwAccessDiagram *self, guint index)
{
  const LwFootprint *footprint = get_footprint (self);
  guint gaps_before = 0;
  guint n_gaps = 0;

  for (guint i = 1; footprint->kind == LW_FOOTPRINT_SECTORS && i < footprint->units->len; i++)
    if (get_unit (self, i)->key - get_unit (self, i - 1)->key > LW_SECTOR_SIZE)
      {
        n_gaps++;
        gaps_before += i <= index;
      }
  return place_in_row (self, UNITS_Y, index, footprint->units->len, gaps_before, n_gaps);
}

static const GdkRGBA *
get_lane_color (LwAccessDiagram *self, const LwPalette *colors, guint lane)
{
  const LwFootprint *footprint = get_footprint (self);

  return (footprint->conflicting | footprint->misaligned) >> lane & 1 ? &colors->fault
                                                                      : &colors->active;
}

/* Where across its box a lane's wire ends: at its own bytes, if it has one place in a sector. */
static float
get_landing (LwAccessDiagram *self, const LwFootprintUnit *unit, guint lane)
{
  const LwFootprint *footprint = get_footprint (self);
  float start = (float) (gint64) (footprint->addresses[lane] - unit->key);

  if (footprint->space == LW_SPACE_LOCAL)
    return ((float) (lane % (LW_SECTOR_SIZE / LW_WORD_SIZE)) + 0.5F) * LW_WORD_SIZE /
           LW_SECTOR_SIZE;
  if (footprint->kind != LW_FOOTPRINT_SECTORS)
    return 0.5F;
  return (fmaxf (start, 0) + fminf (start + (float) footprint->size, LW_SECTOR_SIZE)) / 2 /
         LW_SECTOR_SIZE;
}

static void
paint_wires (LwAccessDiagram *self, LwPainter *painter, guint32 lanes, gboolean is_lit)
{
  graphene_rect_t area = GRAPHENE_RECT_INIT (
      0, UNITS_Y - WIRE_HEIGHT, (float) gtk_widget_get_width (GTK_WIDGET (self)), WIRE_HEIGHT);
  cairo_t *cr = gtk_snapshot_append_cairo (painter->snapshot, &area);

  cairo_set_line_width (cr, is_lit ? 2 : 1);
  for (guint i = 0; i < get_footprint (self)->units->len; i++)
    {
      const LwFootprintUnit *unit = get_unit (self, i);
      graphene_rect_t to = get_unit_box (self, i);

      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        if ((unit->lanes & lanes) >> lane & 1)
          {
            graphene_rect_t from = get_lane_box (self, lane);

            gdk_cairo_set_source_rgba (cr, is_lit ? &painter->colors.text
                                                  : get_lane_color (self, &painter->colors, lane));
            cairo_move_to (cr, from.origin.x + from.size.width / 2, area.origin.y);
            cairo_line_to (cr, to.origin.x + to.size.width * get_landing (self, unit, lane),
                           UNITS_Y);
            cairo_stroke (cr);
          }
    }
  cairo_destroy (cr);
}

/* Nothing is better than a part of a number. Takes @text. */
static void
write_if_it_fits (
    LwPainter *painter, graphene_rect_t box, char *text, LwTextStyle style, const GdkRGBA *color)
{
  if (lw_painter_measure (painter, text, style | LW_TEXT_SMALL) <= box.size.width)
    lw_painter_write (painter, box, text, style | LW_TEXT_SMALL | LW_TEXT_CENTER, color);
  g_free (text);
}

static void
paint_lane (LwAccessDiagram *self, LwPainter *painter, guint lane, guint32 lit)
{
  const LwPalette *colors = &painter->colors;
  graphene_rect_t box = get_lane_box (self, lane);
  gboolean takes_part = (get_footprint (self)->lanes >> lane & 1) != 0;

  if (takes_part)
    lw_painter_fill (painter, box, get_lane_color (self, colors, lane), 0.3F);
  if (lit >> lane & 1)
    lw_painter_outline (painter, box, &colors->text);
  if (get_footprint (self)->misaligned >> lane & 1)
    write_if_it_fits (painter, box, g_strdup ("!"), LW_TEXT_BOLD, &colors->text);
  else
    write_if_it_fits (painter, box, g_strdup_printf ("%u", lane), LW_TEXT_PLAIN,
                      takes_part ? &colors->text : &colors->dim);
}

static void
paint_bank (LwPainter *painter, graphene_rect_t box, const LwFootprintUnit *bank)
{
  const LwPalette *colors = &painter->colors;

  if (bank->load > 0)
    lw_painter_fill (painter, box, bank->load > 1 ? &colors->fault : &colors->active, 0.3F);
  write_if_it_fits (painter, box, g_strdup_printf ("%u", (guint) bank->key), LW_TEXT_PLAIN,
                    bank->load > 0 ? &colors->text : &colors->dim);

  box.origin.y = NOTES_Y;
  graphene_rect_inset (&box, -1, 0);
  if (bank->load > 0)
    write_if_it_fits (painter, box, g_strdup_printf ("%u", bank->load),
                      bank->load > 1 ? LW_TEXT_BOLD : LW_TEXT_PLAIN,
                      bank->load > 1 ? &colors->changed : &colors->dim);
}

/* The bytes that are used are filled in. */
static void
paint_sector (LwPainter *painter, graphene_rect_t box, const LwFootprintUnit *sector)
{
  float step = box.size.width / LW_SECTOR_SIZE;

  for (guint byte = 0; byte < LW_SECTOR_SIZE; byte++)
    if (sector->bytes >> byte & 1)
      {
        float left = floorf ((float) byte * step);

        lw_painter_fill (painter,
                         GRAPHENE_RECT_INIT (box.origin.x + left, box.origin.y,
                                             ceilf ((float) (byte + 1) * step) - left,
                                             box.size.height),
                         &painter->colors.active, 1);
      }
  if (box.size.width > 2 * GAP)
    lw_painter_outline (painter, box, &painter->colors.dim);

  box.origin.y = NOTES_Y;
  write_if_it_fits (painter, box, g_strdup_printf ("%d", __builtin_popcount (sector->bytes)),
                    LW_TEXT_PLAIN, &painter->colors.dim);
}

static void
paint_unit (LwAccessDiagram *self, LwPainter *painter, guint index, guint32 lit)
{
  const LwFootprintUnit *unit = get_unit (self, index);
  graphene_rect_t box = get_unit_box (self, index);

  lw_painter_fill (painter, box, &painter->colors.text, 0.09F);
  if (get_footprint (self)->kind == LW_FOOTPRINT_BANKS)
    paint_bank (painter, box, unit);
  else if (get_footprint (self)->kind == LW_FOOTPRINT_SECTORS)
    paint_sector (painter, box, unit);
  else
    write_if_it_fits (painter, box, g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", unit->key),
                      LW_TEXT_CODE, &painter->colors.text);

  if (unit->lanes & lit)
    lw_painter_outline (painter, box, &painter->colors.text);
}

static void
paint_label (LwPainter *painter, float y, const char *text)
{
  lw_painter_write (painter, GRAPHENE_RECT_INIT (MARGIN, y, LABEL_WIDTH, ROW_HEIGHT), text,
                    LW_TEXT_SMALL, &painter->colors.dim);
}

static void
lw_access_diagram_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  /* By LwFootprintKind. */
  const char *units[] = { _ ("Bank"), _ ("Sector"), _ ("Address") };
  const char *notes[] = { _ ("Words"), _ ("Bytes"), NULL };
  LwAccessDiagram *self = LW_ACCESS_DIAGRAM (widget);
  const LwFootprint *footprint = get_footprint (self);
  guint32 lit = self->hovered != 0 ? self->hovered : self->selected;
  g_auto (LwPainter) painter = { 0 };

  if (footprint == NULL)
    return;

  lw_painter_init (&painter, widget, snapshot);
  paint_label (&painter, LANES_Y, _ ("Lane"));
  paint_label (&painter, UNITS_Y, units[footprint->kind]);
  paint_label (&painter, NOTES_Y, notes[footprint->kind]);
  paint_wires (self, &painter, ~lit, FALSE);
  paint_wires (self, &painter, lit, TRUE);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    paint_lane (self, &painter, lane, lit);
  for (guint i = 0; i < footprint->units->len; i++)
    paint_unit (self, &painter, i, lit);
}

/* -1 if there is none. */
static int
pick (LwAccessDiagram *self, gboolean among_units, double x, double y)
{
  const LwFootprint *footprint = get_footprint (self);

  if (footprint == NULL || among_units != (y >= UNITS_Y - WIRE_HEIGHT / 2))
    return -1;

  for (guint i = 0; i < (among_units ? footprint->units->len : LW_WARP_SIZE); i++)
    {
      graphene_rect_t box = among_units ? get_unit_box (self, i) : get_lane_box (self, i);

      if (x >= box.origin.x && x < box.origin.x + box.size.width + 1)
        return (int) i;
    }
  return -1;
}

/* NULL while there is no footprint. */
char *
lw_access_diagram_describe_lane (LwAccessDiagram *self, guint lane)
{
  const char *absence = lw_access_pattern_get_absence (self->pattern, lane);

  if (get_footprint (self) == NULL)
    return NULL;
  return absence != NULL ? g_strdup_printf (_ ("Lane %u: %s"), lane, absence)
                         : lw_footprint_describe_lane (get_footprint (self), lane);
}

static gboolean
lw_access_diagram_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  LwAccessDiagram *self = LW_ACCESS_DIAGRAM (widget);
  int lane = pick (self, FALSE, x, y);
  int unit = pick (self, TRUE, x, y);
  g_autofree char *text = NULL;

  if (lane >= 0)
    text = lw_access_diagram_describe_lane (self, (guint) lane);
  else if (unit >= 0)
    text = lw_footprint_describe_unit (get_footprint (self), (guint) unit);
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
set_lanes (LwAccessDiagram *self, guint32 *field, guint32 lanes)
{
  if (*field != lanes)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  *field = lanes;
}

/* Lights a lane's wires while the pointer is elsewhere. -1 for none. */
void
lw_access_diagram_select_lane (LwAccessDiagram *self, int lane)
{
  set_lanes (self, &self->selected, lane >= 0 ? 1U << lane : 0);
}

static void
on_motion (LwAccessDiagram *self, double x, double y)
{
  int lane = pick (self, FALSE, x, y);
  int unit = pick (self, TRUE, x, y);

  if (unit >= 0)
    set_lanes (self, &self->hovered, get_unit (self, (guint) unit)->lanes);
  else
    set_lanes (self, &self->hovered, lane >= 0 ? 1U << lane : 0);
}

static void
on_leave (LwAccessDiagram *self)
{
  set_lanes (self, &self->hovered, 0);
}

static void
on_pressed (LwAccessDiagram *self, int n_press, double x, double y)
{
  int lane = pick (self, FALSE, x, y);

  if (lane >= 0)
    g_signal_emit (self, lane_clicked_signal, 0, (guint) lane);
}

static gboolean
parse_name (const char *name, const char *prefix, guint count, guint64 *index)
{
  return g_str_has_prefix (name, prefix) &&
         g_ascii_string_to_unsigned (name + strlen (prefix), 10, 0, count - 1, index, NULL);
}

static gboolean
locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwAccessDiagram *self = LW_ACCESS_DIAGRAM (locatable);
  guint64 index;

  if (get_footprint (self) == NULL)
    return FALSE;

  if (parse_name (name, "access-lane:", LW_WARP_SIZE, &index))
    *bounds = get_lane_box (self, (guint) index);
  else if (parse_name (name, "access-unit:", get_footprint (self)->units->len, &index))
    *bounds = get_unit_box (self, (guint) index);
  else
    return FALSE;
  return TRUE;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = locate;
}

LwAccessDiagram *
lw_access_diagram_new (LwAccessPattern *pattern)
{
  LwAccessDiagram *self =
      g_object_new (LW_TYPE_ACCESS_DIAGRAM, "has-tooltip", TRUE, "height-request",
                    (int) (NOTES_Y + ROW_HEIGHT), "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  self->pattern = g_object_ref (pattern);
  lw_widget_redraw_on (self, pattern, "changed");
  return self;
}

static void
lw_access_diagram_finalize (GObject *object)
{
  g_object_unref (LW_ACCESS_DIAGRAM (object)->pattern);

  G_OBJECT_CLASS (lw_access_diagram_parent_class)->finalize (object);
}

static void
lw_access_diagram_class_init (LwAccessDiagramClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_access_diagram_finalize;
  widget_class->snapshot = lw_access_diagram_snapshot;
  widget_class->query_tooltip = lw_access_diagram_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "accessdiagram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  lane_clicked_signal = g_signal_new ("lane-clicked", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                      0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
lw_access_diagram_init (LwAccessDiagram *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();

  lw_widget_set_label (self, _ ("Access pattern"));
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  lw_widget_listen (self, motion, "motion", G_CALLBACK (on_motion));
  lw_widget_listen (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed));
}
