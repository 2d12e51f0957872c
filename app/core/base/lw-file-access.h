#pragma once

#include "core/base/lw-machine.h"

/* Files on whichever machine their path leads to. These block. What is learnt of another machine's
 * is kept, until it is written or lw_file_forget() is called. Those without a GError set errno. */

/* Tells one version of a file from the next. It is all zero where there is no file. */
typedef struct
{
  gint64 modified; /* nanoseconds */
  gint64 size;
  guint64 inode;
} LwFileStamp;

LwFileStamp lw_file_stamp_get (const char *path);
gboolean lw_file_stamp_equal (LwFileStamp a, LwFileStamp b);
/* As g_file_test(). */
gboolean lw_file_test (const char *path, GFileTest test);
/* As access(). */
gboolean lw_file_can_access (const char *path, int mode);
/* One name for a file, whatever symbolic links lead to it. */
char *lw_file_canonicalize (const char *path);
char *lw_file_read_link (const char *path);
/* Learns of all @paths in one round trip, for the functions above. */
void lw_file_prefetch (const GPtrArray *paths);
/* The same for the content of those that have at most @max_size bytes, in a few round trips. */
void lw_file_prefetch_contents (const GPtrArray *paths, gint64 max_size);
/* Asks anew. Until the answer has come, others get the old one. */
void lw_file_refresh (const char *path);
void lw_file_forget (const char *path);
/* Of all files of @machine. */
void lw_file_forget_all (LwMachine *machine);

/* As g_file_get_contents(). */
gboolean lw_file_read (const char *path, char **contents, gsize *size, GError **error);
/* At most @size bytes, as a string. It is empty if @path is no regular file that can be read. */
char *lw_file_read_start (const char *path, gsize size);
/* The whole of a file that may be large. */
GBytes *lw_file_map (const char *path);
/* What the file holds now, which is less than @size bytes at its end. */
GBytes *lw_file_read_range (const char *path, guint64 offset, guint64 size);
/* A local file that has the same content in that range: the file itself, or a sparse copy of the
 * version that the functions above have last seen. */
char *lw_file_fetch (const char *path, guint64 offset, guint64 size);
/* The same for the first bytes of any file. */
char *lw_file_fetch_latest (const char *path, guint64 size);

/* The names in a folder. There are none if it cannot be read. */
GStrv lw_file_list (const char *folder);
/* For each of @folders, which are on one machine, a GStrv of names that start with their
 * LwEntryType. It takes one round trip. */
GPtrArray *lw_file_list_many (const char *const *folders, guint count);

/* Writes a file that is new, or of no value, in place. */
gboolean lw_file_create (const char *path, const void *data, gsize size, int mode);
/* With its parents. */
gboolean lw_file_make_folder (const char *path, int mode);
/* On one machine. It fails if there is a file at @to. */
gboolean lw_file_rename (const char *from, const char *to);
gboolean lw_file_remove (const char *path);

/* Sets @error from an error @number, and returns FALSE. */
gboolean lw_file_fail (int number, GError **error);
