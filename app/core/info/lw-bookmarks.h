#pragma once

#include "core/info/lw-info-page.h"

/* A page of CUDA Info and a filter for it. */
typedef struct
{
  char *name;
  LwInfoPage page;
  char *filter;
  const char *english; /* the name of a built-in one; NULL for the user's own */
} LwBookmark;

/* All take an array of LwBookmark, which starts with the built-in ones. */
GArray *lw_bookmarks_new (void);
/* NULL if there is none. A built-in one is also found by its English name. It is borrowed. */
const LwBookmark *lw_bookmarks_find (const GArray *self, const char *name);
gboolean lw_bookmarks_add (
    GArray *self, const char *name, LwInfoPage page, const char *filter, GError **error);
/* Built-in ones stay. */
void lw_bookmarks_remove (GArray *self, const char *name);
/* Removes the user's own. */
void lw_bookmarks_reset (GArray *self);
