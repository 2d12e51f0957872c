#pragma once

#include <gio/gio.h>

/* One run of clangd, and the little of the Language Server Protocol that is needed of it. It reads
 * no configuration of a project, and runs no compiler. Only a fiber may call what waits, and only
 * one at a time. */
#define LW_TYPE_CLANGD (lw_clangd_get_type ())
G_DECLARE_FINAL_TYPE (LwClangd, lw_clangd, LW, CLANGD, GObject)

typedef struct
{
  char *path;
  int line;    /* from 1 */
  int column;  /* in bytes, from 0 */
  int length;  /* of the name there */
  char *label; /* a symbol's name with its scope; NULL for a definition */
} LwClangdLocation;

/* @folder has the compile commands, and gets the index. @scratch is for its temporary files. */
LwClangd *
lw_clangd_new (const char *program, const char *folder, const char *scratch, GError **error);
/* Ends it. What waits then fails. */
void lw_clangd_stop (LwClangd *self);
/* Waits for its greeting, and has it start on its index. */
gboolean lw_clangd_initialize (LwClangd *self, const char *folder, GError **error);
/* Waits until the index is complete, or until @deadline in monotonic time. Returns which. */
gboolean lw_clangd_wait_for_index (LwClangd *self, gint64 deadline);

/* Has it read a file from @text instead of the disk. */
void lw_clangd_set_text (LwClangd *self, const char *path, GRefString *text);
/* Those texts, by path. Borrowed. */
GHashTable *lw_clangd_get_texts (LwClangd *self);

/* These wait, and return a new array of LwClangdLocations. They fail only if clangd has. */
GArray *
lw_clangd_find_definition (LwClangd *self, const char *path, int line, int column, GError **error);
GArray *lw_clangd_find_symbols (LwClangd *self, const char *query, GError **error);
