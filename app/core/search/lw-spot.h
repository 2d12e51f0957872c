#pragma once

#include "core/base/lw-row.h"

/* A position in a source file. It keeps the text that it was found in, and so can tell where it is
 * after any edits, by anyone. */
#define LW_TYPE_SPOT (lw_spot_get_type ())
G_DECLARE_FINAL_TYPE (LwSpot, lw_spot, LW, SPOT, LwRow)

struct _LwSpot
{
  LwRow parent_instance;

  char *path;
  GRefString *text; /* NULL if the file could not be read */
  int line;         /* from 1 */
  int column;       /* in bytes, from 0 */
  int length;       /* of what was found there, in bytes */
  char *label;      /* what a list shows of it; may be NULL */
};

/* @text may be NULL. */
LwSpot *lw_spot_new (const char *path, GRefString *text, int line, int column);
/* A new spot for the same place in a later @text of the file. It is at the start of its line if
 * that has changed too much to tell. */
LwSpot *lw_spot_follow (LwSpot *self, GRefString *text);
/* Labels it with its line, which starts at @line. A long one is cut around the spot. */
void lw_spot_quote (LwSpot *self, const char *line);

/* A file as the user sees it: from @unsaved, which maps paths to GRefStrings and may be NULL, or
 * else from disk. NULL if it is no text. It blocks. */
GRefString *lw_source_dup_text (GHashTable *unsaved, const char *path);
/* The start of a line of @text, or the end of it. */
const char *lw_source_find_line (const char *text, int line);
