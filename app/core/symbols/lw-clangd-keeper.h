#pragma once

#include "core/base/lw-log.h"
#include "core/symbols/lw-clangd.h"

/* Starts clangd when it is first needed, and anew when the files have changed under it: it does not
 * watch them. Nothing is written into the project. */
typedef struct _LwClangdKeeper LwClangdKeeper;

typedef struct
{
  const char *root;
  const char *program; /* may be NULL */
  /* The files of a program that is open without a project, whose folder may hold anything. NULL for
   * all that are under the root. */
  const char *const *files;
} LwClangdProject;

/* With @is_persistent, the index is kept in the user's cache. */
LwClangdKeeper *lw_clangd_keeper_new (LwLog *log, gboolean is_persistent);
void lw_clangd_keeper_free (LwClangdKeeper *self);
/* A clangd that knows the files as they are, with the texts that it has been given taken anew from
 * @unsaved or the disk. The caller unrefs it. NULL if it is not installed, or has failed on these
 * same files. It waits. */
LwClangd *lw_clangd_keeper_dup (LwClangdKeeper *self,
                                const LwClangdProject *project,
                                GHashTable *unsaved,
                                GCancellable *cancellable);
/* When that one was started, in monotonic time. */
gint64 lw_clangd_keeper_get_start_time (LwClangdKeeper *self);
/* Says so in the log. */
void lw_clangd_keeper_note_failure (LwClangdKeeper *self, const GError *error);
/* Ends it, until it is asked for again. */
void lw_clangd_keeper_stop (LwClangdKeeper *self);
