#pragma once

#include <gtksourceview/gtksource.h>

void lw_source_toggle_comment (GtkSourceView *view);
