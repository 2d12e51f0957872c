#include "panels/base/lw-painter.h"

#include <math.h>

#define FONT_STYLES (LW_TEXT_CODE | LW_TEXT_BOLD | LW_TEXT_ITALIC | LW_TEXT_SMALL | LW_TEXT_PROSE)
#define MAX_LAYOUTS 1024

static GdkRGBA
look_up (GtkWidget *widget, const char *name, float opacity)
{
  GdkRGBA color = { 0.5F, 0.5F, 0.5F, 1 };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &color);
  color.alpha *= opacity;
  return color;
}

/* Shaping a text costs more than drawing it, and most texts of a frame were in the last. A layout
 * follows its context, but not with a font of its own. */
static GHashTable *
get_layouts (GtkWidget *widget, PangoContext *context)
{
  GObject *owner = G_OBJECT (widget);
  GHashTable *layouts = g_object_get_data (owner, "lw-layouts");
  gpointer font =
      GUINT_TO_POINTER (pango_font_description_hash (pango_context_get_font_description (context)));

  if (layouts == NULL || g_hash_table_size (layouts) > MAX_LAYOUTS ||
      g_object_get_data (owner, "lw-font") != font)
    {
      layouts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
      g_object_set_data_full (owner, "lw-layouts", layouts, (GDestroyNotify) g_hash_table_unref);
      g_object_set_data (owner, "lw-font", font);
    }
  return g_hash_table_ref (layouts);
}

void
lw_painter_init (LwPainter *self, GtkWidget *widget, GtkSnapshot *snapshot)
{
  *self = (LwPainter){ .snapshot = snapshot, .context = gtk_widget_get_pango_context (widget) };
  self->layouts = get_layouts (widget, self->context);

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
      .past = look_up (widget, "lw_past_color", 1),
    };
}

void
lw_painter_clear (LwPainter *self)
{
  g_clear_pointer (&self->layouts, g_hash_table_unref);
}

static PangoLayout *
make_layout (LwPainter *self, const char *text, LwTextStyle style)
{
  g_autoptr (PangoFontDescription) font =
      pango_font_description_copy (pango_context_get_font_description (self->context));
  PangoLayout *layout = pango_layout_new (self->context);

  if (style & (LW_TEXT_CODE | LW_TEXT_PROSE))
    pango_font_description_set_family_static (font,
                                              style & LW_TEXT_CODE ? "monospace" : "sans-serif");
  if (style & LW_TEXT_BOLD)
    pango_font_description_set_weight (font, PANGO_WEIGHT_BOLD);
  if (style & LW_TEXT_ITALIC)
    pango_font_description_set_style (font, PANGO_STYLE_ITALIC);
  if (style & LW_TEXT_SMALL)
    pango_font_description_set_absolute_size (font, pango_font_description_get_size (font) * 0.88);

  pango_layout_set_font_description (layout, font);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_text (layout, text, -1);
  return layout;
}

/* A negative @room is unlimited. */
static PangoLayout *
lay_out (LwPainter *self, const char *text, LwTextStyle style, int room, PangoRectangle *extents)
{
  g_autofree char *key = g_strdup_printf ("%x %d %s", style & FONT_STYLES, room, text);
  PangoLayout *layout = g_hash_table_lookup (self->layouts, key);

  if (layout == NULL)
    {
      layout = make_layout (self, text, style);
      pango_layout_set_width (layout, room);
      g_hash_table_insert (self->layouts, g_steal_pointer (&key), layout);
    }
  pango_layout_get_pixel_extents (layout, NULL, extents);
  return layout;
}

float
lw_painter_measure (LwPainter *self, const char *text, LwTextStyle style)
{
  PangoRectangle extents = { 0 };

  if (text != NULL)
    lay_out (self, text, style, -1, &extents);
  return (float) extents.width;
}

float
lw_painter_get_line_height (LwPainter *self)
{
  PangoRectangle extents;

  lay_out (self, "0", LW_TEXT_CODE, -1, &extents);
  return (float) extents.height;
}

/* Centred vertically in @box. What does not fit ends in an ellipsis, so that a part of a number
 * cannot pass for the whole. @text may be NULL. */
void
lw_painter_write (
    LwPainter *self, graphene_rect_t box, const char *text, LwTextStyle style, const GdkRGBA *color)
{
  float share = style & LW_TEXT_RIGHT ? 1 : style & LW_TEXT_CENTER ? 0.5F : 0;
  PangoRectangle extents;
  PangoLayout *layout;

  if (text == NULL || box.size.width <= 0)
    return;

  layout = lay_out (self, text, style, -1, &extents);
  if ((float) extents.width > box.size.width)
    layout = lay_out (self, text, style, (int) (box.size.width * PANGO_SCALE), &extents);
  gtk_snapshot_save (self->snapshot);
  gtk_snapshot_translate (
      self->snapshot, &GRAPHENE_POINT_INIT (
                          roundf (box.origin.x + (box.size.width - (float) extents.width) * share),
                          roundf (box.origin.y + (box.size.height - (float) extents.height) / 2)));
  gtk_snapshot_append_layout (self->snapshot, layout, color);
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
