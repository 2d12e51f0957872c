#pragma once

#include <gio/gio.h>

/* Tells one version of a file from the next. It is all zero where there is no file. */
typedef struct
{
  gint64 modified; /* nanoseconds */
  gint64 size;
  guint64 inode;
} LwFileStamp;

LwFileStamp lw_file_stamp_get (const char *path);
gboolean lw_file_stamp_equal (LwFileStamp a, LwFileStamp b);
/* One name for a file, whatever symbolic links lead to it. */
char *lw_file_canonicalize (const char *path);
/* Sets @error from an error @number, and returns FALSE. */
gboolean lw_file_fail (int number, GError **error);

/* These block. Their errors give the cause, and leave it to the caller to name the file. */

gboolean lw_file_write (const char *path, const void *data, gsize size, GError **error);
/* Gives @path the content of the file @temporary, which is gone afterwards. It takes one step if it
 * can, and otherwise writes in place. */
gboolean lw_file_replace (const char *path, const char *temporary, GError **error);
/* Copies the owner, the mode, the ACL and the other extended attributes. */
gboolean lw_file_copy_access (const char *from, const char *to);

/* As lw_file_write(), with an error that names the file. */
gboolean lw_file_save (const char *path, const void *data, gsize size, GError **error);

/* The absolute form of a path that is @relative to the running program's folder. */
char *lw_file_beside_program (const char *relative);
