#pragma once

#include <gtk/gtk.h>

void lw_text_jump_to_cursor (GtkTextView *view);
