#pragma once

#include <gtksourceview/gtksource.h>

/* Gives a source's view the keys and buttons that stand for commands: Ctrl+/, Ctrl+click, Ctrl with
 * the wheel, and the mouse's Back and Forward. */
void lw_source_input_attach (GtkSourceView *view);
