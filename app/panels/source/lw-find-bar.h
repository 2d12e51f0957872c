#pragma once

#include <gtksourceview/gtksource.h>

/* Finds and replaces in one view. All bars share what is looked for, so F3 goes on in any file. */
#define LW_TYPE_FIND_BAR (lw_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (LwFindBar, lw_find_bar, LW, FIND_BAR, GtkGrid)

LwFindBar *lw_find_bar_new (GtkSourceView *view);
void lw_find_bar_open (LwFindBar *self, gboolean with_replace);
void lw_find_bar_close (LwFindBar *self);
void lw_find_bar_find (LwFindBar *self, gboolean forward);
gboolean lw_find_bar_is_busy (LwFindBar *self);
const char *lw_find_bar_get_summary (LwFindBar *self);
