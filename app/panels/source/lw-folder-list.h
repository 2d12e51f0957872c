#pragma once

#include <gio/gio.h>

/* The GFileInfos of a folder, folders first, kept up to date. Each has the attribute
 * "standard::file". The monitor of GtkDirectoryList 4.8 is of no use: it stops for good at a file
 * that is gone before it can be looked at, and may report to a list that has been freed. */
GListModel *lw_folder_list_new (GFile *folder);
gboolean lw_folder_list_is_loading (GListModel *list);
