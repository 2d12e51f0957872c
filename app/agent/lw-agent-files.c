#include "agent/lw-agent-files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "agent/lw-dump-scan.h"

#define READ_SIZE 65536
#define MAX_OPEN_FOLDERS 16

/* Most functions here return 0 or an errno. */
static int
check (long result)
{
  return result < 0 ? errno : 0;
}

static int64_t
get_modified (const struct stat *status)
{
  return status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec;
}

static void
add_status (const char *path, LwBuffer *out)
{
  static const int rights[] = { R_OK, W_OK, X_OK };
  LwFileStatus result = { 0 };
  char real[PATH_MAX];
  struct stat status;

  result.is_link = lstat (path, &status) == 0 && S_ISLNK (status.st_mode);
  if ((result.error = check (stat (path, &status))) == 0)
    {
      result.mode = status.st_mode;
      result.modified = get_modified (&status);
      result.size = status.st_size;
      result.inode = status.st_ino;
      for (size_t i = 0; i < sizeof rights / sizeof *rights; i++)
        result.access |= access (path, rights[i]) == 0 ? rights[i] : 0;
    }
  lw_buffer_append (out, &result, sizeof result);
  lw_buffer_append_string (out, realpath (path, real) != NULL ? real : path);
}

static char
find_type (int folder, const char *name)
{
  struct stat status;

  if (fstatat (folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
    return LW_ENTRY_IS_OTHER;
  if (S_ISREG (status.st_mode))
    return (status.st_mode & 0111) != 0 ? LW_ENTRY_IS_EXECUTABLE : LW_ENTRY_IS_FILE;
  if (S_ISDIR (status.st_mode))
    return LW_ENTRY_IS_FOLDER;
  return fstatat (folder, name, &status, 0) == 0 && S_ISDIR (status.st_mode)
             ? LW_ENTRY_IS_FOLDER_LINK
             : LW_ENTRY_IS_OTHER;
}

static void
add_entries (const char *path, LwBuffer *out)
{
  DIR *folder = opendir (path);

  for (const struct dirent *entry;
       folder != NULL && out->size < LW_MESSAGE_MAX_SIZE / 2 && (entry = readdir (folder)) != NULL;)
    if (strcmp (entry->d_name, ".") != 0 && strcmp (entry->d_name, "..") != 0)
      {
        lw_buffer_append (out, &(char){ find_type (dirfd (folder), entry->d_name) }, 1);
        lw_buffer_append_string (out, entry->d_name);
      }
  lw_buffer_append_string (out, "");
  if (folder != NULL)
    closedir (folder);
}

/* A pipe of that name must not hold us up. */
static int
read_range (const char *path, off_t offset, size_t size, LwMessage *reply)
{
  LwBuffer *out = &reply->data;
  struct stat status;
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  ssize_t count = fd >= 0 ? 1 : -1;
  int error;

  while (count > 0 && out->size < size)
    {
      size_t wanted = MIN (size - out->size, MAX (out->size, READ_SIZE));

      count = pread (fd, lw_buffer_reserve (out, wanted), wanted, offset + (off_t) out->size);
      lw_buffer_commit (out, count > 0 ? (size_t) count : 0);
    }
  error = check (count >= 0 ? fstat (fd, &status) : -1);
  reply->numbers[0] = error == 0 ? get_modified (&status) : 0;
  if (fd >= 0)
    close (fd);
  return error;
}

static int
read_link (const char *path, LwBuffer *out)
{
  ssize_t size = readlink (path, lw_buffer_reserve (out, PATH_MAX), PATH_MAX);

  lw_buffer_commit (out, size > 0 ? (size_t) size : 0);
  return check (size);
}

static int
finish_writing (int fd, int error)
{
  return fd >= 0 && close (fd) != 0 && error == 0 ? errno : error;
}

static int
write_range (const char *path, off_t offset, mode_t mode, const char *data, size_t size)
{
  int fd =
      open (path, O_WRONLY | O_CLOEXEC | O_NOCTTY | (offset == 0 ? O_CREAT | O_TRUNC : 0), mode);
  ssize_t count = fd;

  for (size_t done = 0; count >= 0 && done < size; done += (size_t) count)
    count = pwrite (fd, data + done, size - done, offset + (off_t) done);
  return finish_writing (fd, check (count));
}

/* Leaves @to open in @fd. */
static int
copy (const char *from, const char *to, int *fd)
{
  int original = open (from, O_RDONLY | O_CLOEXEC);
  ssize_t count = *fd = original >= 0 ? open (to, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
  int error;

  while (count >= 0 && (count = sendfile (*fd, original, NULL, INT_MAX)) > 0)
    ;
  error = check (count >= 0 ? ftruncate (*fd, lseek (*fd, 0, SEEK_CUR)) : -1);
  if (original >= 0)
    close (original);
  return error;
}

/* A file is written in place if it has other names, attributes, or an owner that is not ours to
 * give. The whole @temporary has proved that there is room. */
static int
replace (const char *path, const char *temporary)
{
  struct stat old;
  bool exists = lstat (path, &old) == 0;
  int fd = open (temporary, O_RDONLY | O_CLOEXEC);
  int error = finish_writing (fd, check (fd >= 0 ? fsync (fd) : -1));

  if (error == 0 && exists && ((old.st_mode & 0222) == 0 || access (path, W_OK) != 0))
    error = EACCES;
  if (error == 0 &&
      (!exists || (S_ISREG (old.st_mode) && old.st_nlink == 1 && listxattr (path, NULL, 0) <= 0 &&
                   chown (temporary, old.st_uid, old.st_gid) == 0 &&
                   chmod (temporary, old.st_mode & 07777) == 0)) &&
      rename (temporary, path) == 0)
    return 0;

  if (error == 0)
    {
      error = copy (temporary, path, &fd);
      error = finish_writing (fd, error);
    }
  unlink (temporary);
  return error;
}

static int
make_folder (const char *path, mode_t mode)
{
  char parent[PATH_MAX];

  for (size_t length = 1; length < sizeof parent && length < strlen (path); length++)
    if (path[length] == '/' && snprintf (parent, length + 1, "%s", path) > 0)
      mkdir (parent, mode);
  return mkdir (path, mode) == 0 || errno == EEXIST ? 0 : errno;
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  (void) remove (path);
  return 0;
}

void
lw_agent_remove_folder (const char *path)
{
  nftw (path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int
unmark_dump (const char *path, const char *to)
{
  static const uint32_t no_exception = 0;
  LwBuffer scan = { 0 };
  int fd = -1;
  int error = lw_dump_scan_file (path, &scan);

  if (error == 0)
    error = copy (path, to, &fd);
  for (uint64_t i = 0; error == 0 && i < ((const LwDumpScan *) scan.data)->n_marks; i++)
    error = check (pwrite (fd, &no_exception, sizeof no_exception,
                           (off_t) ((const LwDumpScan *) scan.data)->numbers[i]));
  lw_buffer_clear (&scan);
  return finish_writing (fd, error);
}

static int
answer (const LwMessage *request, const char *path, LwMessage *reply)
{
  LwBuffer *out = &reply->data;
  const char *second = lw_buffer_next_string (&request->data, path);
  const int64_t *numbers = request->numbers;

  switch (request->kind)
    {
    case LW_REQUEST_STAT:
    case LW_REQUEST_LIST:
      for (; path != NULL; path = lw_buffer_next_string (&request->data, path))
        (request->kind == LW_REQUEST_STAT ? add_status : add_entries) (path, out);
      return 0;
    case LW_REQUEST_READ:
      return read_range (path, numbers[0], MIN ((uint64_t) numbers[1], LW_MESSAGE_MAX_SIZE), reply);
    case LW_REQUEST_READ_LINK:
      return read_link (path, out);
    case LW_REQUEST_WRITE:
      return write_range (path, numbers[0], (mode_t) numbers[1], second,
                          second != NULL ? request->data.size - strlen (path) - 1 : 0);
    case LW_REQUEST_REPLACE:
      return second != NULL ? replace (path, second) : EINVAL;
    case LW_REQUEST_RENAME:
      return second == NULL                             ? EINVAL
             : lstat (second, &(struct stat){ 0 }) == 0 ? EEXIST
                                                        : check (rename (path, second));
    case LW_REQUEST_MAKE_FOLDER:
      return make_folder (path, (mode_t) numbers[0]);
    case LW_REQUEST_REMOVE:
      if (numbers[0] == 0)
        return check (unlink (path));
      lw_agent_remove_folder (path);
      return 0;
    case LW_REQUEST_SCAN_DUMP:
      return lw_dump_scan_file (path, out);
    case LW_REQUEST_UNMARK_DUMP:
      return second != NULL ? unmark_dump (path, second) : EINVAL;
    default:
      return EINVAL;
    }
}

/* To kill(), 0 and -1 would mean many. */
void
lw_agent_answer (const LwMessage *request, LwMessage *reply)
{
  const char *path = lw_buffer_next_string (&request->data, NULL);
  pid_t pid = (pid_t) request->numbers[0];

  lw_buffer_reserve (&reply->data, 0);
  if (request->kind == LW_REQUEST_KILL)
    reply->kind = pid != 0 && pid != -1 ? check (kill (pid, (int) request->numbers[1])) : ESRCH;
  else
    reply->kind = path != NULL ? answer (request, path, reply) : EINVAL;
}
