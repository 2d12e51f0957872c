#pragma once

#include <gio/gio.h>

/* A walk stops after this many names, the nearest first. */
#define LW_FILE_SEARCH_MAX_ENTRIES 50000

GPtrArray *lw_file_search_walk (const char *folder, GCancellable *cancellable);
GPtrArray *lw_file_search_rank (GPtrArray *paths, const char *query, guint limit);
