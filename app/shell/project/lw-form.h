#pragma once

#include <adwaita.h>

/* The parts that the project's dialogs share. */
void lw_form_set_up (AdwWindow *dialog,
                     GtkWidget *content,
                     GtkLabel **error_label,
                     const char *accept_label,
                     GCallback accept);
void lw_form_show_error (GtkLabel *error_label, const char *message);
GtkWidget *lw_form_new_grid (void);
void
lw_form_add_row (GtkWidget *grid, int row, const char *label, GtkWidget *editor, GtkWidget *frame);
GtkWidget *lw_form_wrap_path (GtkWidget *entry,
                              GtkFileChooserAction action,
                              const char *base,
                              const char *title);
