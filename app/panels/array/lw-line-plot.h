#pragma once

#include <gtk/gtk.h>

#include "core/array/lw-array-model.h"

/* A series of an array's elements as a line, with its reference dashed. Where elements outnumber
 * the pixels, the line goes through the lowest and the highest of them, so no spike is lost.
 * Scripts locate an element as "point INDEX".
 *
 * Signals:
 *   selected (guint index)    by a click or an arrow key */
#define LW_TYPE_LINE_PLOT (lw_line_plot_get_type ())
G_DECLARE_FINAL_TYPE (LwLinePlot, lw_line_plot, LW, LINE_PLOT, GtkWidget)

LwLinePlot *lw_line_plot_new (LwArrayModel *model);
void lw_line_plot_show (LwLinePlot *self, LwSeries series, guint cursor);
