#pragma once

#include <gtk/gtk.h>

void lw_preferences_show (GtkWindow *parent, GSettings *settings);
