#pragma once

#include <gtk/gtk.h>

#include "core/base/lw-focus.h"
#include "core/base/lw-space.h"
#include "core/memory-view/lw-cell-format.h"

/* Small parts that the docks over memory share. */

GtkWidget *lw_expression_entry_new (
    const char *label, const char *placeholder, int min_chars, GCallback activate, gpointer data);
void lw_expression_entry_follow (GtkWidget *entry, gpointer model, const char *property);
GtkWidget *lw_space_badge_new (void);
void lw_space_badge_set (GtkWidget *badge, LwSpace space, const LwFocus *thread);
GtkWidget *lw_format_button_new (void);
void lw_format_button_set (GtkWidget *button, const LwCellFormat *format);
GMenu *lw_format_menu_new (void);
GtkWidget *lw_icon_button_new (const char *icon, const char *label, const char *action);
GtkWidget *lw_caption_new (void);
void lw_caption_set (GtkWidget *caption, const char *text);
void lw_widget_find_writer (gpointer widget, guint64 address, guint64 size);
GActionMap *lw_view_actions_add (gpointer panel, const GActionEntry *entries, int n_entries);
void lw_view_actions_add_property (GActionMap *actions, gpointer model, const char *property);
