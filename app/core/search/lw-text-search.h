#pragma once

#include "core/search/lw-spot.h"

#define LW_TEXT_SEARCH_MAX_LINES 10000
#define LW_TEXT_SEARCH_MAX_FILE_SIZE (8 << 20)

typedef struct
{
  const char *text;
  /* Words, each a folder or file relative to the root, or a pattern such as “*.cu”. One after “!”
   * is left out. NULL for all files. */
  const char *files;
  gboolean matches_case;
  gboolean matches_words;
  gboolean is_regex;
} LwTextQuery;

/* Find in Files. */
typedef struct
{
  GPtrArray *spots; /* the first match of each line, by file and line */
  guint n_searched;
  guint n_matched;
  guint n_too_large;
  gboolean has_more_lines; /* than LW_TEXT_SEARCH_MAX_LINES */
  gboolean has_more_files; /* than a walk takes in */
} LwTextSearch;

/* Searches the text files under @root, on another thread, so only a fiber may call it. @unsaved is
 * as for lw_source_dup_text(). @self must be cleared either way. */
gboolean lw_text_search_run (LwTextSearch *self,
                             const LwTextQuery *query,
                             const char *root,
                             GHashTable *unsaved,
                             GCancellable *cancellable,
                             GError **error);
/* What was found, and what was left out. */
char *lw_text_search_dup_summary (const LwTextSearch *self);
void lw_text_search_clear (LwTextSearch *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTextSearch, lw_text_search_clear)
