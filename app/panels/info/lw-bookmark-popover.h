#pragma once

#include <gtk/gtk.h>

#include "core/info/lw-bookmarks.h"
#include "core/info/lw-cuda-info.h"

/* Lists the bookmarks of CUDA Info, opens them, and adds and deletes the user's own. */
#define LW_TYPE_BOOKMARK_POPOVER (lw_bookmark_popover_get_type ())
G_DECLARE_FINAL_TYPE (LwBookmarkPopover, lw_bookmark_popover, LW, BOOKMARK_POPOVER, GtkPopover)

GtkWidget *lw_bookmark_popover_new (LwCudaInfo *info, GArray *bookmarks);
