#include "core/capture/lw-dump-pipes.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file.h"
#include "core/capture/lw-job-process.h"
#include "core/capture/lw-run-folder.h"
#include "core/system/lw-dump-file.h"
#include "recorder/lw-link.h"

#define CHUNK_SIZE (1 << 20)
#define POLL_MSEC 100
#define REQUEST_SIZE 65536
#define TURN_MSEC 2000
#define START_SECONDS 10
/* The driver writes nothing until it has read all threads, and reads those of one GPU in turn. */
#define SILENCE_SECONDS 90

guint64
lw_disk_get_free (const char *folder)
{
  struct statvfs disk;

  /* Some network file systems give no numbers. */
  if (statvfs (folder, &disk) != 0 || disk.f_blocks == 0)
    return G_MAXINT64;
  return (guint64) disk.f_bavail * disk.f_frsize;
}

gboolean
lw_disk_check_room (const char *folder, guint64 size, guint64 reserve, GError **error)
{
  return lw_disk_get_free (folder) >= reserve + size ||
         lw_fail (error, LW_ERROR_FAILED, _ ("It would take more than half of the free space."));
}

int
lw_dump_pipe_open (const char *node_folder, int pid)
{
  g_autofree char *path = g_strdup_printf ("%s/%d" LW_LINK_DUMP_SUFFIX, node_folder, pid);

  mkfifo (path, 0600);
  return open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

gboolean
lw_dump_pipe_has_data (int fd)
{
  int count = 0;

  return ioctl (fd, FIONREAD, &count) == 0 && count > 0;
}

/* Whether there is something to read, or the process has ended, within that time. */
static gboolean
wait_for_driver (int fd, int pid, int seconds)
{
  LwTaskStatus status;

  for (int waited = 0; waited < seconds * 1000; waited += POLL_MSEC)
    if (poll (&(struct pollfd){ fd, POLLIN }, 1, POLL_MSEC) > 0 ||
        !lw_task_status_read (&status, pid, 0) || (status.state == 'Z' && status.n_threads <= 1))
      return TRUE;
  return FALSE;
}

/* Of drivers that are asked at the same moment and share a temporary folder, one often never
 * begins. One that has accepted the request removes the FIFO. */
static void
ask_in_turn (int fd, int trigger, const char *path, GMutex *turn)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (turn);
  g_autofree char *request = g_malloc0 (REQUEST_SIZE);

  (void) !write (trigger, request, REQUEST_SIZE);
  for (int waited = 0; waited < TURN_MSEC && g_file_test (path, G_FILE_TEST_EXISTS);
       waited += POLL_MSEC)
    if (poll (&(struct pollfd){ fd, POLLIN }, 1, POLL_MSEC) > 0)
      break;
}

/* The wait is short unless the driver has loaded its debugger's library. */
gboolean
lw_dump_pipe_trigger (int fd, const char *node_folder, int pid, GMutex *turn, GError **error)
{
  g_autofree char *path = g_strdup_printf ("%s/%d" LW_LINK_TRIGGER_SUFFIX, node_folder, pid);
  int trigger = open (path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  gboolean has_begun = FALSE;
  int seconds;

  if (trigger < 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The driver takes no requests."));
  ask_in_turn (fd, trigger, path, turn);
  for (seconds = 0; !has_begun && seconds < SILENCE_SECONDS; seconds++)
    {
      if (seconds == START_SECONDS && !lw_proc_has_mapped (pid, "/libcudadebugger"))
        break;
      has_begun = wait_for_driver (fd, pid, 1);
    }
  close (trigger);
  return has_begun ||
         lw_fail (error, LW_ERROR_FAILED, _ ("The driver wrote nothing for %d seconds."), seconds);
}

/* The driver holds the GPU until all has been read, so a failure does not end the reading. */
static gboolean
copy (int fd, int pid, GOutputStream *out, const char *folder, guint64 reserve, GError **error)
{
  g_autofree char *chunk = g_malloc (CHUNK_SIZE);
  gboolean is_sound = out != NULL;
  guint64 size = 0;
  gssize count;

  fcntl (fd, F_SETPIPE_SZ, CHUNK_SIZE);
  for (; wait_for_driver (fd, pid, SILENCE_SECONDS) && (count = read (fd, chunk, CHUNK_SIZE)) > 0;
       size += count)
    {
      gboolean is_new_chunk = size == 0 || size / CHUNK_SIZE != (size + count) / CHUNK_SIZE;

      is_sound = is_sound &&
                 (!is_new_chunk || lw_disk_check_room (folder, CHUNK_SIZE, reserve, error)) &&
                 g_output_stream_write_all (out, chunk, count, NULL, NULL, error);
    }
  if (is_sound && size == 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The driver wrote none."));
  return is_sound && g_output_stream_close (out, NULL, error);
}

gboolean
lw_dump_pipe_save (int fd, int pid, const char *path, guint64 reserve, GError **error)
{
  g_autofree char *partial = path != NULL ? g_strconcat (path, ".part", NULL) : NULL;
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;
  int out_fd = path != NULL ? lw_private_file_create (partial) : -1;
  int failure = errno;
  g_autoptr (GOutputStream) out = out_fd >= 0 ? g_unix_output_stream_new (out_fd, TRUE) : NULL;
  g_auto (LwDumpFile) dump = { 0 };
  gboolean is_whole = copy (fd, pid, out, folder, reserve, error);

  if (out == NULL)
    return path == NULL || lw_file_fail (failure, error);
  if (is_whole && !lw_dump_file_read (&dump, partial, NULL))
    is_whole = lw_fail (error, LW_ERROR_FAILED, _ ("The driver did not finish it."));
  if (is_whole && g_rename (partial, path) == 0)
    return TRUE;
  failure = errno;
  g_unlink (partial);
  return is_whole && lw_file_fail (failure, error);
}
