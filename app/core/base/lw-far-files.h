#pragma once

#include "core/base/lw-machine.h"

/* What is known of one machine's files, and copies of the parts of them that have been read. It
 * spares a step the round trips. Paths are native. Any thread may use it. */
typedef struct _LwFarFiles LwFarFiles;

LwFarFiles *lw_far_files_new (LwMachine *machine);
void lw_far_files_free (LwFarFiles *self);

/* Returns the real path. The answer is kept, but for /proc and the agent's own folder. */
char *lw_far_files_query (LwFarFiles *self, const char *path, LwFileStatus *status);
/* Asks about all of @paths that are not known yet, in one round trip. */
void lw_far_files_prefetch (LwFarFiles *self, const GPtrArray *paths);
void lw_far_files_refresh (LwFarFiles *self, const char *path);
/* Has @path asked about anew; if it is NULL, all of them. */
void lw_far_files_forget (LwFarFiles *self, const char *path);
/* Whether @path changes too often for anything to be kept of it. */
gboolean lw_far_files_is_volatile (LwFarFiles *self, const char *path);

/* The path of a local file of the same size, in which at least that range has the same content. It
 * is of the version that was last queried, and another for each. NULL with errno set. */
char *lw_far_files_fetch (LwFarFiles *self, const char *path, guint64 offset, guint64 size);
