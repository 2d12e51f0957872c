#pragma once

#include <gtk/gtk.h>

typedef void (*LwEditedFunc) (const char *text, gpointer data);

/* Gives the entry, or NULL if the cell is not laid out. */
GtkWidget *lw_cell_editor_open (GtkWidget *host,
                                GtkWidget *cell,
                                const char *text,
                                LwEditedFunc func,
                                LwEditedFunc left_func,
                                gpointer data);
void lw_cell_editor_type (GtkWidget *host, const char *text);
