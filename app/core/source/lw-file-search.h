#pragma once

#include <gio/gio.h>

/* A walk stops after this many names, the nearest first. */
#define LW_FILE_SEARCH_MAX_ENTRIES 50000

/* A new array of the files under @folder, without hidden, linked and built ones, and without the
 * build folders of CMake and meson. It blocks. @has_more may be NULL. */
GPtrArray *lw_file_search_walk (const char *folder, GCancellable *cancellable, gboolean *has_more);
/* The part of @path below @folder; or all of it, if it is elsewhere or @folder is NULL. */
const char *lw_path_relative_to (const char *path, const char *folder);
/* How well a name, or the last part of a @path, fits what the user has typed: from 0, for the best,
 * to 3. -1 is no match. */
int lw_name_rank (const char *path, const char *query);
/* A new array of the best @limit of @paths, which it borrows. Equally good ones keep their
 * order. */
GPtrArray *lw_file_search_rank (GPtrArray *paths, const char *query, guint limit);
