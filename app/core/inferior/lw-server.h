#pragma once

#include "core/base/lw-log.h"
#include "core/gdb/lw-backend.h"
#include "core/system/lw-target.h"

/* The user's command that starts a debug server. Freeing it ends the command. */
typedef struct _LwServer LwServer;

LwServer *lw_server_start (const LwTarget *target, LwLog *log, GError **error);
void lw_server_free (LwServer *self);
/* Gives the debugger time to disconnect first. */
void lw_server_free_after (LwServer *self, LwBackend *backend);

/* @server is NULL for one that somebody else has started. May wait. */
gboolean
lw_server_connect (LwServer *server, LwJob *job, const char *host_and_port, GError **error);
char *lw_server_explain_silence (const LwTarget *target);
