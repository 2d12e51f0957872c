#include "core/base/lw-file-access.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-machine-private.h"

#define CHUNK_SIZE (4 << 20)

gboolean
lw_file_stamp_equal (LwFileStamp a, LwFileStamp b)
{
  return a.modified == b.modified && a.size == b.size && a.inode == b.inode;
}

gboolean
lw_file_fail (int number, GError **error)
{
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number), "%s.", g_strerror (number));
  return FALSE;
}

/* Returns the real path, or NULL if @path is of this machine. */
static char *
query_far (const char *path, LwFileStatus *status)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);
  g_autofree char *real = NULL;

  if (machine == NULL)
    return NULL;
  real = lw_far_files_query (lw_machine_get_files (machine), lw_path_get_native (path), status);
  return lw_machine_dup_path (machine, real);
}

static gboolean
is_far (const char *path, LwFileStatus *status)
{
  g_autofree char *real = query_far (path, status);

  return real != NULL;
}

LwFileStamp
lw_file_stamp_get (const char *path)
{
  LwFileStatus far;
  struct stat status;

  if (is_far (path, &far))
    return (LwFileStamp){ far.modified, far.size, far.inode };
  if (stat (path, &status) != 0)
    return (LwFileStamp){ 0 };
  return (LwFileStamp){ status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec, status.st_size,
                        status.st_ino };
}

gboolean
lw_file_test (const char *path, GFileTest test)
{
  LwFileStatus far;

  if (!is_far (path, &far))
    return g_file_test (path, test);
  return (test &
          ((far.error == 0 ? G_FILE_TEST_EXISTS : 0) | (far.is_link ? G_FILE_TEST_IS_SYMLINK : 0) |
           (S_ISREG (far.mode) ? G_FILE_TEST_IS_REGULAR : 0) |
           (S_ISDIR (far.mode) ? G_FILE_TEST_IS_DIR : 0) |
           (far.access & X_OK ? G_FILE_TEST_IS_EXECUTABLE : 0))) != 0;
}

gboolean
lw_file_can_access (const char *path, int mode)
{
  LwFileStatus far;

  if (!is_far (path, &far))
    return access (path, mode) == 0;
  errno = far.error != 0 ? far.error : EACCES;
  return far.error == 0 && (far.access & mode) == mode;
}

char *
lw_file_canonicalize (const char *path)
{
  char *real = query_far (path, &(LwFileStatus){ 0 });

  if (real == NULL)
    real = realpath (path, NULL);
  return real != NULL ? real : g_canonicalize_filename (path, NULL);
}

char *
lw_file_read_link (const char *path)
{
  g_auto (LwMessage) reply = { 0 };

  return lw_machine_ask_about (path, &(LwMessage){ LW_REQUEST_READ_LINK }, &reply)
             ? lw_path_dup_beside (path, reply.data.data)
             : NULL;
}

void
lw_file_prefetch (const GPtrArray *paths)
{
  g_autoptr (LwMachine) machine = paths->len > 0 ? lw_path_dup_machine (paths->pdata[0]) : NULL;
  g_autoptr (GPtrArray) natives = g_ptr_array_new ();

  if (machine == NULL)
    return;
  for (guint i = 0; i < paths->len; i++)
    g_ptr_array_add (natives, (gpointer) lw_path_get_native (paths->pdata[i]));
  lw_far_files_prefetch (lw_machine_get_files (machine), natives);
}

static void
fetch_one (gpointer path, gpointer max_size)
{
  if (lw_file_stamp_get (path).size <= *(gint64 *) max_size)
    g_free (lw_file_fetch (path, 0, G_MAXUINT64));
}

void
lw_file_prefetch_contents (const GPtrArray *paths, gint64 max_size)
{
  g_autoptr (LwMachine) machine = paths->len > 0 ? lw_path_dup_machine (paths->pdata[0]) : NULL;

  lw_file_prefetch (paths);
  if (machine != NULL)
    lw_machine_for_each (machine, paths, fetch_one, &max_size);
}

void
lw_file_refresh (const char *path)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);

  if (machine != NULL)
    lw_far_files_refresh (lw_machine_get_files (machine), lw_path_get_native (path));
}

void
lw_file_forget (const char *path)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);

  if (machine != NULL)
    lw_far_files_forget (lw_machine_get_files (machine), lw_path_get_native (path));
}

void
lw_file_forget_all (LwMachine *machine)
{
  if (machine != NULL)
    lw_far_files_forget (lw_machine_get_files (machine), NULL);
}

GBytes *
lw_file_read_range (const char *path, guint64 offset, guint64 size)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (gboolean has_more = TRUE; has_more;)
    {
      gint64 wanted = (gint64) MIN (size - all->len, CHUNK_SIZE);
      const LwMessage request = { LW_REQUEST_READ, { (gint64) (offset + all->len), wanted } };
      g_auto (LwMessage) reply = { 0 };

      if (!lw_machine_ask_about (path, &request, &reply))
        return NULL;
      g_string_append_len (all, reply.data.data, MIN ((gssize) reply.data.size, wanted));
      has_more = reply.data.size == CHUNK_SIZE && all->len < size;
    }
  return g_string_free_to_bytes (g_steal_pointer (&all));
}

char *
lw_file_fetch (const char *path, guint64 offset, guint64 size)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);

  return machine != NULL ? lw_far_files_fetch (lw_machine_get_files (machine),
                                               lw_path_get_native (path), offset, size)
                         : g_strdup (path);
}

/* The file may have changed since it was last asked about. */
char *
lw_file_fetch_latest (const char *path, guint64 size)
{
  char *copy = NULL;

  errno = ESTALE;
  for (guint i = 0; copy == NULL && errno == ESTALE && i < 2; i++)
    copy = lw_file_can_access (path, R_OK) ? lw_file_fetch (path, 0, size) : NULL;
  return copy;
}

GBytes *
lw_file_map (const char *path)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);
  g_autoptr (GMappedFile) file = NULL;
  g_autofree char *copy = NULL;

  if (machine != NULL &&
      lw_far_files_is_volatile (lw_machine_get_files (machine), lw_path_get_native (path)))
    return lw_file_read_range (path, 0, G_MAXUINT64);
  if ((copy = lw_file_fetch_latest (path, G_MAXUINT64)) != NULL)
    file = g_mapped_file_new (copy, FALSE, NULL);
  return file != NULL ? g_mapped_file_get_bytes (file) : NULL;
}

gboolean
lw_file_read (const char *path, char **contents, gsize *size, GError **error)
{
  g_autoptr (GBytes) bytes = NULL;

  if (!lw_path_is_far (path))
    return g_file_get_contents (path, contents, size, error);

  *contents = NULL;
  if ((bytes = lw_file_map (path)) == NULL)
    return lw_file_fail (errno, error);
  *contents = g_string_free (
      g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes)), FALSE);
  if (size != NULL)
    *size = g_bytes_get_size (bytes);
  return TRUE;
}

char *
lw_file_read_start (const char *path, gsize size)
{
  g_autofree char *copy =
      lw_file_test (path, G_FILE_TEST_IS_REGULAR) ? lw_file_fetch_latest (path, size) : NULL;
  g_autoptr (GBytes) bytes = copy != NULL ? lw_file_read_range (copy, 0, size) : NULL;

  return bytes != NULL && g_bytes_get_size (bytes) > 0
             ? g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes))
             : g_strdup ("");
}

GPtrArray *
lw_file_list_many (const char *const *folders, guint count)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (count > 0 ? folders[0] : NULL);
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_auto (LwMessage) request = { LW_REQUEST_LIST };
  g_auto (LwMessage) reply = { 0 };

  for (guint i = 0; i < count; i++)
    lw_buffer_append_string (&request.data, lw_path_get_native (folders[i]));
  lw_machine_ask (machine, &request, &reply);
  for (const char *entry = NULL;
       lists->len < count && (entry = lw_buffer_next_string (&reply.data, entry)) != NULL;)
    if (*entry == '\0')
      g_ptr_array_add (lists, g_strv_builder_end (names));
    else if (entry[1] != '\0' && strchr (entry, '/') == NULL && !g_str_equal (entry + 1, ".."))
      g_strv_builder_add (names, entry);
  while (lists->len < count)
    g_ptr_array_add (lists, g_new0 (char *, 1));
  return lists;
}

GStrv
lw_file_list (const char *folder)
{
  g_autoptr (GPtrArray) lists = lw_file_list_many (&folder, 1);
  GStrv names = g_ptr_array_steal_index (lists, 0);

  for (char **name = names; *name != NULL; name++)
    memmove (*name, *name + 1, strlen (*name));
  return names;
}

static gboolean
change (const char *path, const LwMessage *request)
{
  gboolean is_done = lw_machine_ask_about (path, request, NULL);

  lw_file_forget (path);
  return is_done;
}

gboolean
lw_file_create (const char *path, const void *data, gsize size, int mode)
{
  for (gsize done = 0; done == 0 || done < size; done += CHUNK_SIZE)
    if (!change (path, &(LwMessage){ LW_REQUEST_WRITE,
                                     { (gint64) done, mode },
                                     { size > 0 ? (char *) data + done : NULL,
                                       MIN (size - done, CHUNK_SIZE) } }))
      return FALSE;
  return TRUE;
}

gboolean
lw_file_make_folder (const char *path, int mode)
{
  return lw_path_is_far (path) ? change (path, &(LwMessage){ LW_REQUEST_MAKE_FOLDER, { mode } })
                               : g_mkdir_with_parents (path, mode) == 0;
}

gboolean
lw_file_rename (const char *from, const char *to)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (from);
  g_auto (LwMessage) request = { LW_REQUEST_RENAME };
  gboolean is_done;

  lw_buffer_append_string (&request.data, lw_path_get_native (to));
  is_done = lw_machine_ask_about (from, &request, NULL);
  lw_file_forget_all (machine);
  return is_done;
}

gboolean
lw_file_remove (const char *path)
{
  return change (path, &(LwMessage){ LW_REQUEST_REMOVE });
}
