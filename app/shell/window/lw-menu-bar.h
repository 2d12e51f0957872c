#pragma once

#include <gtk/gtk.h>

GtkWidget *lw_menu_bar_new (GtkWindow *window, GMenuModel *menu);
GtkWidget *lw_menu_bar_dup_last_focus (GtkWindow *window);
