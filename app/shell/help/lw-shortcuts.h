#pragma once

#include <gtk/gtk.h>

void lw_shortcuts_show (GtkWindow *parent, GMenuModel *menu_bar);
