#pragma once

#include "core/base/lw-file-access.h"

/* Saving what the user values. These block. Their errors give the cause, and leave it to the caller
 * to name the file. */

gboolean lw_file_write (const char *path, const void *data, gsize size, GError **error);
/* For a file that only the user is to read. */
gboolean lw_file_write_private (const char *path, const void *data, gsize size, GError **error);
/* Gives @path the content of the file @temporary, which is gone afterwards. It takes one step if it
 * can, and otherwise writes in place. */
gboolean lw_file_replace (const char *path, const char *temporary, GError **error);
/* Copies the owner, the mode, the ACL and the other extended attributes. */
gboolean lw_file_copy_access (const char *from, const char *to);

/* As lw_file_write(), with an error that names the file. */
gboolean lw_file_save (const char *path, const void *data, gsize size, GError **error);

/* The absolute form of a path that is @relative to the running program's folder. */
char *lw_file_beside_program (const char *relative);
