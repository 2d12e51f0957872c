#pragma once

#include <gtksourceview/gtksource.h>

/* Gives @view the application's menu “source” in place of GTK's, which would come first. */
void lw_source_menu_attach (GtkSourceView *view);
