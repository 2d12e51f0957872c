#pragma once

#include <gtk/gtk.h>

/* Small things that widgets of all kinds need. */

void lw_widget_copy_text (gpointer widget, const char *text);
/* Has Copy and Cut go through that, which is safe for long texts. */
void lw_text_view_copy_as_bytes (GtkTextView *view);
void lw_widget_insert_actions (gpointer widget, const char *prefix, gpointer group);
void lw_widget_set_label (gpointer widget, const char *label);
void lw_widget_set_tooltip (gpointer widget, const char *text);
void lw_widget_listen (gpointer widget, gpointer controller, const char *signal, GCallback handler);
void lw_widget_redraw_on (gpointer widget, gpointer source, const char *signal);
void lw_widget_toggle_class (gpointer widget, const char *css_class, gboolean enabled);
void lw_widget_present_popovers (gpointer widget);
void lw_widget_unparent_children (gpointer widget);
char *lw_editable_dup_text (gpointer editable);
void lw_menu_button_set_menu (gpointer button, GMenu *menu);
