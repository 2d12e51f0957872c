#pragma once

#include "core/gdb/lw-backend.h"

/* Functions that take a job may wait. */

/* Makes a single attempt. */
gboolean lw_gdb_connect (LwJob *job, const char *address, GError **error);
/* Instead of lw_backend_close(), which does not wait for a clean parting. The process @local_pid
 * keeps running. With 0 the target is a server, which ends a program that it started and lets go of
 * one that it attached to. */
void lw_gdb_disconnect (LwBackend *backend, int local_pid);
/* @plain_path has no blanks or quotes. */
gboolean lw_gdb_write_dump (LwJob *job, const char *plain_path, GError **error);
/* Waits for @msec. The job may have been cancelled meanwhile. */
void lw_gdb_pause_job (guint msec);
