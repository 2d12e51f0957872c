/* Writes files so that nothing but their content changes, and that either wholly or not at all.
 *
 * GLib would not do: g_file_set_contents() drops the owner, links and attributes, and
 * g_file_replace_contents() still renames after a failed write. */

#include "core/base/lw-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "core/base/lw-error.h"

#define ACL_ATTRIBUTE "system.posix_acl_access"

static gboolean
copy_attributes (const char *from, const char *to)
{
  g_autofree char *names = g_malloc (XATTR_LIST_MAX);
  g_autofree char *value = g_malloc (XATTR_SIZE_MAX);
  gssize length = listxattr (from, names, XATTR_LIST_MAX);

  if (length < 0)
    return errno == ENOTSUP;

  /* A new file inherits its folder's default ACL. */
  removexattr (to, ACL_ATTRIBUTE);
  for (const char *name = names; name < names + length; name += strlen (name) + 1)
    {
      gssize size = getxattr (from, name, value, XATTR_SIZE_MAX);

      if (size < 0 || setxattr (to, name, value, (gsize) size, 0) != 0)
        return FALSE;
    }
  return TRUE;
}

gboolean
lw_file_copy_access (const char *from, const char *to)
{
  struct stat status;

  return stat (from, &status) == 0 && chown (to, status.st_uid, status.st_gid) == 0 &&
         copy_attributes (from, to) && chmod (to, status.st_mode & 07777) == 0;
}

/* Room is claimed before the first byte is written, so a full disk leaves the file as it was. It
 * closes @fd. */
static gboolean
fill (int fd, const char *data, gsize size, GError **error)
{
  int number = size > 0 && fallocate (fd, FALLOC_FL_KEEP_SIZE, 0, (off_t) size) != 0 ? errno : 0;

  if (number != ENOSPC && number != EDQUOT && number != EFBIG)
    number = 0;
  for (gsize done = 0; number == 0 && done < size;)
    {
      ssize_t count = write (fd, data + done, size - done);

      if (count >= 0)
        done += (gsize) count;
      else if (errno != EINTR)
        number = errno;
    }

  if (number == 0 && (ftruncate (fd, (off_t) size) != 0 || fsync (fd) != 0))
    number = errno;
  if (close (fd) != 0 && number == 0)
    number = errno;
  return number == 0 || lw_file_fail (number, error);
}

static gboolean
overwrite (const char *path, const char *data, gsize size, GError **error)
{
  int fd = open (path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

  return fd >= 0 ? fill (fd, data, size, error) : lw_file_fail (errno, error);
}

static gboolean
check_writable (const char *path, GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return TRUE;
  if (!S_ISREG (status.st_mode))
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is not a regular file."));
  if ((status.st_mode & 0222) == 0 || access (path, W_OK) != 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The file is read-only."));
  return TRUE;
}

/* FALSE where a new file cannot stand in for the old: that has other names, is a mount or a
 * dangling link, or has an owner or attribute that is not ours to give. */
static gboolean
rename_over (const char *temporary, const char *path)
{
  struct stat old;

  if (lstat (path, &old) == 0 &&
      (old.st_nlink > 1 || S_ISLNK (old.st_mode) || !lw_file_copy_access (path, temporary)))
    return FALSE;
  return rename (temporary, path) == 0;
}

static gboolean
replace_far (const char *path, const char *temporary, GError **error)
{
  g_auto (LwMessage) request = { LW_REQUEST_REPLACE };
  gboolean is_done;

  lw_buffer_append_string (&request.data, lw_path_get_native (temporary));
  is_done = lw_machine_ask_about (path, &request, NULL) || lw_file_fail (errno, error);
  lw_file_forget (path);
  return is_done;
}

static gboolean
write_far (const char *path, const void *data, gsize size, int mode, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *temporary = g_strdup_printf ("%s/.lanewise-%08x", folder, g_random_int ());

  if (lw_file_create (temporary, data, size, mode))
    return replace_far (path, temporary, error);
  lw_file_fail (errno, error);
  lw_file_remove (temporary);
  return FALSE;
}

gboolean
lw_file_replace (const char *path, const char *temporary, GError **error)
{
  g_autofree char *real = lw_file_canonicalize (path);
  g_autoptr (GMappedFile) content = NULL;

  if (lw_path_is_far (real))
    return replace_far (real, temporary, error);
  if (check_writable (real, error))
    {
      if (rename_over (temporary, real))
        return TRUE;
      content = g_mapped_file_new (temporary, FALSE, error);
    }
  unlink (temporary);
  return content != NULL && overwrite (real, g_mapped_file_get_contents (content),
                                       g_mapped_file_get_length (content), error);
}

/* Even a file that is written in place gets a whole copy first, which proves that there is room. */
gboolean
lw_file_write (const char *path, const void *data, gsize size, GError **error)
{
  g_autofree char *real = lw_file_canonicalize (path);
  g_autofree char *folder = g_path_get_dirname (real);
  g_autofree char *temporary = g_build_filename (folder, ".lanewise-XXXXXX", NULL);
  gboolean exists = lw_file_test (real, G_FILE_TEST_EXISTS);
  int fd;

  if (lw_path_is_far (real))
    return write_far (real, data, size, exists ? 0600 : 0666, error);
  if (!check_writable (real, error))
    return FALSE;

  fd = g_mkstemp_full (temporary, O_RDWR | O_CLOEXEC, exists ? 0600 : 0666);
  if (fd < 0 && (errno == EACCES || errno == EPERM || errno == EROFS))
    return overwrite (real, data, size, error);
  if (fd < 0)
    return lw_file_fail (errno, error);
  if (fill (fd, data, size, error))
    return lw_file_replace (real, temporary, error);
  unlink (temporary);
  return FALSE;
}

gboolean
lw_file_write_private (const char *path, const void *data, gsize size, GError **error)
{
  return lw_path_is_far (path)
             ? write_far (path, data, size, 0600, error)
             : g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_CONSISTENT,
                                         0600, error);
}

gboolean
lw_file_save (const char *path, const void *data, gsize size, GError **error)
{
  g_autoptr (GError) cause = NULL;

  return lw_file_write (path, data, size, &cause) ||
         lw_fail (error, LW_ERROR_FAILED, _ ("Cannot write “%s”. %s"), path, cause->message);
}

char *
lw_file_beside_program (const char *relative)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = program != NULL ? g_path_get_dirname (program) : NULL;

  return g_canonicalize_filename (relative, folder);
}
