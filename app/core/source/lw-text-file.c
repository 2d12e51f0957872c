#include "core/source/lw-text-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/lw-error.h"

LwFileStamp
lw_file_stamp_get (const char *path)
{
  struct stat status;

  if (stat (path, &status) != 0)
    return (LwFileStamp){ 0 };
  return (LwFileStamp){ status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec, status.st_size,
                        status.st_ino };
}

gboolean
lw_file_stamp_equal (LwFileStamp a, LwFileStamp b)
{
  return a.modified == b.modified && a.size == b.size && a.inode == b.inode;
}

/* One name for a file, whatever links lead to it. It is the name that the debugger uses. */
char *
lw_file_canonicalize (const char *path)
{
  char *real = realpath (path, NULL);

  return real != NULL ? real : g_canonicalize_filename (path, NULL);
}

static gboolean
fail_with (int number, GError **error)
{
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number), "%s.", g_strerror (number));
  return FALSE;
}

static gboolean
check_readable (const char *path, GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0 || access (path, R_OK) != 0)
    return fail_with (errno, error);
  if (!S_ISREG (status.st_mode))
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is not a text file."));
  if (status.st_size > LW_TEXT_FILE_MAX_SIZE)
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is larger than %d MiB."),
                    LW_TEXT_FILE_MAX_SIZE >> 20);
  return TRUE;
}

char *
lw_text_file_read (const char *path, LwTextFormat *format, GError **error)
{
  g_autofree char *data = NULL;
  gsize size;

  if (!check_readable (path, error) || !g_file_get_contents (path, &data, &size, error))
    return NULL;
  return lw_text_decode (data, size, format, error);
}

/* This and the next two return 0 or an error number. Room is claimed before the first byte is
 * written, so a full disk leaves the file as it was. It closes @fd. */
static int
fill (int fd, GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  int number = size > 0 ? posix_fallocate (fd, 0, (off_t) size) : 0;

  if (number == EOPNOTSUPP || number == EINVAL)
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
  return number;
}

static int
overwrite (const char *path, GBytes *bytes)
{
  int fd = open (path, O_WRONLY | O_CLOEXEC);

  return fd >= 0 ? fill (fd, bytes) : errno;
}

/* g_file_replace_contents() would not do: after a failed write it still renames. */
static int
replace (const char *path, GBytes *bytes, const struct stat *old)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *temporary = g_build_filename (folder, ".lanewise-XXXXXX", NULL);
  int fd = g_mkstemp_full (temporary, O_RDWR | O_CLOEXEC, old != NULL ? 0600 : 0666);
  int number;

  if (fd < 0)
    return errno;

  if (old != NULL &&
      (fchown (fd, old->st_uid, old->st_gid) != 0 || fchmod (fd, old->st_mode & 07777) != 0))
    {
      close (fd);
      number = EPERM;
    }
  else
    number = fill (fd, bytes);

  if (number == 0 && g_rename (temporary, path) != 0)
    number = errno;
  if (number != 0)
    g_unlink (temporary);
  return number;
}

/* Replaces the file in one step. It is written in place only where a new file could not stand in
 * for it: it has other names or another owner, is a mount, or its folder is read-only. */
gboolean
lw_text_file_write (const char *path, const char *text, const LwTextFormat *format, GError **error)
{
  g_autoptr (GBytes) bytes = lw_text_encode (text, format, error);
  g_autofree char *real = lw_file_canonicalize (path);
  struct stat old;
  gboolean exists = stat (real, &old) == 0;
  int number;

  if (bytes == NULL)
    return FALSE;
  if (exists && !S_ISREG (old.st_mode))
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is not a text file."));
  if (exists && ((old.st_mode & 0222) == 0 || access (real, W_OK) != 0))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The file is read-only."));

  number = exists && old.st_nlink > 1 ? EPERM : replace (real, bytes, exists ? &old : NULL);
  if (exists && (number == EPERM || number == EACCES || number == EBUSY || number == EROFS))
    number = overwrite (real, bytes);
  return number == 0 || fail_with (number, error);
}
