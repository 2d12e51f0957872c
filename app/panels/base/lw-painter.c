#include "panels/base/lw-painter.h"

#include <math.h>

#define FONT_STYLES (LW_TEXT_CODE | LW_TEXT_BOLD | LW_TEXT_ITALIC | LW_TEXT_SMALL | LW_TEXT_PROSE)

static GdkRGBA
look_up (GtkWidget *widget, const char *name, float opacity)
{
  GdkRGBA color = { 0.5F, 0.5F, 0.5F, 1 };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &color);
  color.alpha *= opacity;
  return color;
}

void
lw_painter_init (LwPainter *self, GtkWidget *widget, GtkSnapshot *snapshot)
{
  *self =
      (LwPainter){ .snapshot = snapshot, .layout = gtk_widget_create_pango_layout (widget, NULL) };
  pango_layout_set_single_paragraph_mode (self->layout, TRUE);
  pango_layout_set_auto_dir (self->layout, FALSE);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);

  if (snapshot != NULL)
    self->colors = (LwPalette){
      .background = look_up (widget, "view_bg_color", 1),
      .text = look_up (widget, "view_fg_color", 1),
      .dim = look_up (widget, "view_fg_color", 0.62F),
      .rule = look_up (widget, "view_fg_color", 0.15F),
      .accent = look_up (widget, "accent_color", 1),
      .warning = look_up (widget, "warning_color", 1),
      .changed = look_up (widget, "lw_changed_color", 1),
      .fault = look_up (widget, "lw_breakpoint_color", 1),
      .focus = look_up (widget, "lw_focus_color", 1),
      .focus_background = look_up (widget, "lw_focus_bg_color", 1),
      .diverged_background = look_up (widget, "lw_diverged_bg_color", 1),
      .active = look_up (widget, "lw_active_color", 1),
    };
}

void
lw_painter_clear (LwPainter *self)
{
  g_clear_object (&self->layout);
}

static void
set_font (LwPainter *self, LwTextStyle style)
{
  g_autoptr (PangoFontDescription) font = NULL;

  if (self->font == (style & FONT_STYLES))
    return;

  self->font = style & FONT_STYLES;
  font = pango_font_description_copy (
      pango_context_get_font_description (pango_layout_get_context (self->layout)));
  if (style & (LW_TEXT_CODE | LW_TEXT_PROSE))
    pango_font_description_set_family_static (font, style & LW_TEXT_CODE ? "monospace" : "sans-serif");
  if (style & LW_TEXT_BOLD)
    pango_font_description_set_weight (font, PANGO_WEIGHT_BOLD);
  if (style & LW_TEXT_ITALIC)
    pango_font_description_set_style (font, PANGO_STYLE_ITALIC);
  if (style & LW_TEXT_SMALL)
    pango_font_description_set_absolute_size (font, pango_font_description_get_size (font) * 0.88);
  pango_layout_set_font_description (self->layout, font);
}

/* A negative @room is unlimited. */
static PangoRectangle
lay_out (LwPainter *self, const char *text, LwTextStyle style, float room)
{
  PangoRectangle extents;

  set_font (self, style);
  pango_layout_set_width (self->layout, room < 0 ? -1 : (int) (room * PANGO_SCALE));
  pango_layout_set_text (self->layout, text, -1);
  pango_layout_get_pixel_extents (self->layout, NULL, &extents);
  return extents;
}

float
lw_painter_measure (LwPainter *self, const char *text, LwTextStyle style)
{
  return text != NULL ? (float) lay_out (self, text, style, -1).width : 0;
}

float
lw_painter_get_line_height (LwPainter *self)
{
  return (float) lay_out (self, "0", LW_TEXT_CODE, -1).height;
}

/* Centred vertically in @box. What does not fit ends in an ellipsis, so that a part of a number
 * cannot pass for the whole. @text may be NULL. */
void
lw_painter_write (
    LwPainter *self, graphene_rect_t box, const char *text, LwTextStyle style, const GdkRGBA *color)
{
  float share = style & LW_TEXT_RIGHT ? 1 : style & LW_TEXT_CENTER ? 0.5F : 0;
  PangoRectangle extents;

  if (text == NULL || box.size.width <= 0)
    return;

  extents = lay_out (self, text, style, box.size.width);
  gtk_snapshot_save (self->snapshot);
  gtk_snapshot_translate (
      self->snapshot, &GRAPHENE_POINT_INIT (
                          roundf (box.origin.x + (box.size.width - (float) extents.width) * share),
                          roundf (box.origin.y + (box.size.height - (float) extents.height) / 2)));
  gtk_snapshot_append_layout (self->snapshot, self->layout, color);
  gtk_snapshot_restore (self->snapshot);
}

void
lw_painter_fill (LwPainter *self, graphene_rect_t box, const GdkRGBA *color, float opacity)
{
  gtk_snapshot_append_color (
      self->snapshot, &(GdkRGBA){ color->red, color->green, color->blue, color->alpha * opacity },
      &box);
}

void
lw_painter_outline (LwPainter *self, graphene_rect_t box, const GdkRGBA *color)
{
  GskRoundedRect outline;

  gtk_snapshot_append_border (self->snapshot, gsk_rounded_rect_init_from_rect (&outline, &box, 2),
                              (float[]){ 1, 1, 1, 1 },
                              (GdkRGBA[]){ *color, *color, *color, *color });
}
