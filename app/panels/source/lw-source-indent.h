#pragma once

#include <gtksourceview/gtksource.h>

void lw_source_indent_attach (GtkSourceView *view);
void lw_source_indent_adopt (GtkSourceView *view);
