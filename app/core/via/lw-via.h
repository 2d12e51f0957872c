#pragma once

#include "core/base/lw-log.h"
#include "core/base/lw-machine.h"

/* A command such as "ssh gpu7" or "docker exec -i box", and the machine behind it. It is run once
 * for each connection, whatever is done there.
 *
 * Signals:
 *   question (const char *, gboolean)    the command asks something, which may be secret
 *   asking (gboolean)                    it waits for an answer, or has got one
 *   changed                              it has begun or ended connecting, or is lost
 *
 * If nothing handles questions, the command asks them on Lanewise's own terminal. */
#define LW_TYPE_VIA (lw_via_get_type ())
G_DECLARE_FINAL_TYPE (LwVia, lw_via, LW, VIA, GObject)

/* It runs nothing yet. What the command prints goes to @log. */
LwVia *lw_via_new (const char *command, LwLog *log);
const char *lw_via_get_command (LwVia *self);
LwMachine *lw_via_get_machine (LwVia *self);
/* Whether the command has been run before, and so has been approved. */
gboolean lw_via_has_run (LwVia *self);
gboolean lw_via_is_connecting (LwVia *self);

/* It takes as long as the command does, which may wait in a queue or for the user. All callers
 * share one attempt. */
void lw_via_connect_async (LwVia *self, GAsyncReadyCallback callback, gpointer data);
gboolean lw_via_connect_finish (LwVia *self, GAsyncResult *result, GError **error);
void lw_via_answer (LwVia *self, const char *answer);
/* Ends the connection with all that runs there. An attempt ends with G_IO_ERROR_CANCELLED. */
void lw_via_disconnect (LwVia *self);
/* Whether the command of an ended connection or attempt has yet to exit. */
gboolean lw_via_is_ending (LwVia *self);
