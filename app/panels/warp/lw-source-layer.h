#pragma once

#include "panels/base/lw-painter.h"
#include "panels/source/lw-source-panel.h"

/* A layer over a source file's text that draws a model beside its lines. It follows scrolling, and
 * is hidden while the text has unsaved edits, as its lines are then no longer the program's. */
#define LW_TYPE_SOURCE_LAYER (lw_source_layer_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwSourceLayer, lw_source_layer, LW, SOURCE_LAYER, GtkWidget)

struct _LwSourceLayerClass
{
  GtkWidgetClass parent_class;

  void (*paint) (LwSourceLayer *self, LwPainter *painter);
};

/* Where a line is, in the layer's coordinates. */
typedef struct
{
  graphene_rect_t band; /* from the gutter to the right edge, with any space below the text */
  graphene_rect_t rest; /* from the end of the text to the right edge, which may be behind it */
} LwLineBox;

void lw_source_layer_attach (gpointer self, LwSourcePanel *panel, gpointer model);
GtkTextView *lw_source_layer_get_view (gpointer self);
gpointer lw_source_layer_get_model (gpointer self);
gboolean lw_source_layer_find_line (gpointer self, int line, LwLineBox *box);
