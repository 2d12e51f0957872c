#pragma once

#include "core/base/lw-json.h"
#include "core/base/lw-log.h"

/* Lanewise's own JSON files. Each has a "version", which rises only when an older Lanewise would
 * misread the file; keys are added without that, and those it does not know are kept. */
#define LW_STORE_VERSION 1

/* The reading functions fail with G_FILE_ERROR for a file that cannot be read, LW_ERROR_SYNTAX for
 * a damaged one, and LW_ERROR_FAILED for a newer one. */

/* Refuses what would block or never end: a pipe, a device, a huge file. */
char *lw_store_read_bytes (const char *path, gsize *size, GError **error);
/* Reads a JSON file of any format. This and the other JSON readers return a new reference. */
JsonObject *lw_store_read_any (const char *path, LwJsonReading *reading, GError **error);
JsonObject *lw_store_read_full (const char *path, LwJsonReading *reading, GError **error);
JsonObject *lw_store_read (const char *path, GError **error);
JsonObject *lw_store_new (void);
/* A missing file reads as an empty one, and so does a damaged one, which is set aside. */
JsonObject *lw_store_read_or_new (const char *path, LwLog *log, GError **error);
/* Checks the file as it is now, before it is replaced: another program may have written it. */
gboolean lw_store_prepare (const char *path, LwLog *log, GError **error);
/* Makes in the file the changes from @old_text, which may be NULL, to @new_text, and keeps those
 * that others have made. It waits for the disk and for other writers, and may run in a thread. */
gboolean
lw_store_update (const char *path, const char *old_text, const char *new_text, GError **error);
gboolean lw_store_write (const char *path, JsonObject *root, LwLog *log, GError **error);
gboolean lw_store_set_aside (const char *path, const char *cause, LwLog *log, GError **error);
/* Of a file that belongs to the user, and not to a project. */
char *lw_store_build_state_path (const char *name);
