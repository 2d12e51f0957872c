#pragma once

#include <gtk/gtk.h>

/* Fills its "entry" with a path from a file chooser, which has its "title" and "chooser-action". A
 * path under the folder "base", if that is set, is entered as a relative one. */
#define LW_TYPE_BROWSE_BUTTON (lw_browse_button_get_type ())
G_DECLARE_FINAL_TYPE (LwBrowseButton, lw_browse_button, LW, BROWSE_BUTTON, GtkButton)
