#include "panels/warp/lw-value-layer.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/warp/lw-inline-values.h"

/* Values line up behind the longest of their lines, unless that leaves them less room than this. */
#define ENOUGH_ROOM 360.0F
#define LEAST_ROOM 40.0F
#define GAP 22.0F
#define STYLE (LW_TEXT_ITALIC | LW_TEXT_SMALL)

struct _LwValueLayer
{
  LwSourceLayer parent_instance;

  LwStripLayer *strips;
};

G_DEFINE_FINAL_TYPE (LwValueLayer, lw_value_layer, LW_TYPE_SOURCE_LAYER)

static const LwInlineValue *
get_value (gpointer model, guint index)
{
  const GArray *values = lw_inline_values_get (model);

  return index < values->len ? &g_array_index (values, LwInlineValue, index) : NULL;
}

/* Writes at the left of @box, and takes that part off it. */
static void
write_next (
    LwPainter *painter, graphene_rect_t *box, const char *text, const GdkRGBA *color, float gap)
{
  float width = lw_painter_measure (painter, text, STYLE) + gap;

  if (box->size.width >= fminf (width, LEAST_ROOM))
    lw_painter_write (painter, *box, text, STYLE, color);
  box->origin.x += width;
  box->size.width -= width;
}

static float
find_column (LwValueLayer *self)
{
  const LwInlineValue *value;
  float column = 0;
  LwLineBox box;

  for (guint i = 0; (value = get_value (lw_source_layer_get_model (self), i)) != NULL; i++)
    if (lw_source_layer_find_line (self, value->line, &box) && box.rest.size.width >= ENOUGH_ROOM)
      column = fmaxf (column, box.rest.origin.x);
  return column;
}

static void
lw_value_layer_paint (LwSourceLayer *layer, LwPainter *painter)
{
  LwValueLayer *self = LW_VALUE_LAYER (layer);
  float column = find_column (self);
  const LwInlineValue *value;
  LwLineBox box = { 0 };
  int line = 0;

  for (guint i = 0; (value = get_value (lw_source_layer_get_model (self), i)) != NULL; i++)
    {
      g_autofree char *text = g_strdup_printf ("%s = %s", value->name, value->text);

      if (value->line != line)
        {
          float indent;

          line = value->line;
          if (!lw_source_layer_find_line (self, line, &box))
            return;
          indent = fmaxf (column - box.rest.origin.x, 0) + GAP;
          box.rest.origin.x += indent;
          box.rest.size.width -= indent + lw_strip_layer_get_room (self->strips, line);
        }

      write_next (painter, &box.rest, text, &painter->colors.dim, GAP * 0.6F);
      if (value->pattern != NULL)
        {
          write_next (painter, &box.rest, _ ("across lanes:"), &painter->colors.dim, GAP * 0.3F);
          write_next (painter, &box.rest, value->pattern, &painter->colors.accent, GAP);
        }
    }
}

static char *
read_lines (GtkTextBuffer *buffer, int first, int last)
{
  GtkTextIter start;
  GtkTextIter end;

  if (gtk_text_buffer_get_modified (buffer) ||
      !gtk_text_buffer_get_iter_at_line (buffer, &end, last))
    return NULL;
  gtk_text_buffer_get_iter_at_line (buffer, &start, first - 1);
  return gtk_text_iter_get_text (&start, &end);
}

/* The values keep clear of @strips. */
void
lw_value_layer_add (LwSourcePanel *panel, LwStripLayer *strips)
{
  LwValueLayer *self = g_object_new (LW_TYPE_VALUE_LAYER, "can-target", FALSE, NULL);
  LwInlineValues *values =
      lw_inline_values_new (lw_panel_get_inferior (panel), lw_source_panel_get_path (panel));
  GtkTextBuffer *buffer =
      gtk_text_view_get_buffer (GTK_TEXT_VIEW (lw_source_panel_get_view (panel)));

  self->strips = g_object_ref (strips);
  g_signal_connect_object (values, "read-lines", G_CALLBACK (read_lines), buffer,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "modified-changed", G_CALLBACK (lw_model_queue_refresh), values,
                           G_CONNECT_SWAPPED);
  lw_source_layer_attach (self, panel, values);
  lw_widget_redraw_on (self, lw_source_layer_get_model (strips), "changed");
}

static void
lw_value_layer_finalize (GObject *object)
{
  g_object_unref (LW_VALUE_LAYER (object)->strips);

  G_OBJECT_CLASS (lw_value_layer_parent_class)->finalize (object);
}

static void
lw_value_layer_class_init (LwValueLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_value_layer_finalize;
  LW_SOURCE_LAYER_CLASS (klass)->paint = lw_value_layer_paint;
}

static void
lw_value_layer_init (LwValueLayer *self)
{
  lw_widget_set_label (self, _ ("Values of the lines just executed"));
}
