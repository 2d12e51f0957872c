#pragma once

#include <glib.h>

/* The driver writes a dump to one FIFO, when a kernel faults or when a byte comes through another.
 * So the monitor learns of a fault at once, and decides how much reaches the disk. */

/* Makes the first FIFO for the process @pid, if need be, and returns a descriptor of it, or -1. */
int lw_dump_pipe_open (const char *node_folder, int pid);
/* Whether the driver has begun to write. */
gboolean lw_dump_pipe_has_data (int fd);
/* Asks the driver for a dump, after which it aborts the process, and waits for its start. The
 * threads that ask on one node share @turn. */
gboolean
lw_dump_pipe_trigger (int fd, const char *node_folder, int pid, GMutex *turn, GError **error);
/* Reads a dump to its end, and keeps it at @path if it is whole, and leaves @reserve bytes of the
 * disk free. @path may be NULL. It blocks. */
gboolean lw_dump_pipe_save (int fd, int pid, const char *path, guint64 reserve, GError **error);

/* The bytes that are free on the disk that has @folder. */
guint64 lw_disk_get_free (const char *folder);
/* Fails unless @size more bytes leave @reserve free. */
gboolean lw_disk_check_room (const char *folder, guint64 size, guint64 reserve, GError **error);
