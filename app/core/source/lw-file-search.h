#pragma once

#include <gio/gio.h>

/* A walk stops after this many names, the nearest first. */
#define LW_FILE_SEARCH_MAX_ENTRIES 50000

/* A new array of the files under @folder, without hidden, linked and built ones. It blocks. */
GPtrArray *lw_file_search_walk (const char *folder, GCancellable *cancellable);
/* A new array of the best @limit of @paths, which it borrows. Equally good ones keep their
 * order. */
GPtrArray *lw_file_search_rank (GPtrArray *paths, const char *query, guint limit);
