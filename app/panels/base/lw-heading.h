#pragma once

#include <gtk/gtk.h>

/* Texts above a dock's table. It asks for the height that @child has at its width, up to
 * @max_height unless that is -1, and scrolls if it gets less: a long text must not force the dock
 * to grow. */
GtkWidget *lw_heading_new (GtkWidget *child, int max_height);
