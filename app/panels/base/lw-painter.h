#pragma once

#include <gtk/gtk.h>

typedef enum
{
  LW_TEXT_PLAIN = 0,
  LW_TEXT_CODE = 1 << 0,
  LW_TEXT_BOLD = 1 << 1,
  LW_TEXT_ITALIC = 1 << 2,
  LW_TEXT_SMALL = 1 << 3,
  LW_TEXT_RIGHT = 1 << 4,
  LW_TEXT_CENTER = 1 << 5,
  LW_TEXT_PROSE = 1 << 6, /* for a widget whose own font is of fixed width */
} LwTextStyle;

/* The style's colours, with the meanings of panels.css. */
typedef struct
{
  GdkRGBA background, text, dim, rule, accent, warning, changed, fault, focus, focus_background,
      diverged_background, active, past;
} LwPalette;

/* Draws and measures short texts in a widget's font, for the length of one snapshot. */
typedef struct
{
  GtkSnapshot *snapshot; /* NULL if it only measures */
  LwPalette colors;

  /*< private >*/
  PangoContext *context;
  GHashTable *layouts;
} LwPainter;

void lw_painter_init (LwPainter *self, GtkWidget *widget, GtkSnapshot *snapshot);
void lw_painter_clear (LwPainter *self);
float lw_painter_measure (LwPainter *self, const char *text, LwTextStyle style);
float lw_painter_get_line_height (LwPainter *self);
void lw_painter_write (LwPainter *self,
                       graphene_rect_t box,
                       const char *text,
                       LwTextStyle style,
                       const GdkRGBA *color);
void lw_painter_fill (LwPainter *self, graphene_rect_t box, const GdkRGBA *color, float opacity);
void lw_painter_outline (LwPainter *self, graphene_rect_t box, const GdkRGBA *color);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwPainter, lw_painter_clear)
