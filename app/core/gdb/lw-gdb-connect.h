#pragma once

#include "core/gdb/lw-backend.h"

gboolean lw_gdb_connect (LwJob *job, const char *address, GError **error);
void lw_gdb_disconnect (LwBackend *backend, int local_pid);
gboolean lw_gdb_write_dump (LwJob *job, const char *plain_path, GError **error);
void lw_gdb_pause_job (guint msec);
