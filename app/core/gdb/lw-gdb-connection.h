#pragma once

#include "core/gdb/lw-backend.h"

/* The debugger's connection to a server. The debugger reports no stop when that is lost, and looks
 * at it only when it has something to ask. */
typedef struct _LwConnection LwConnection;

/* Called from the main loop, and may free the connection. */
typedef void (*LwConnectionLostFunc) (gpointer data);

/* Make it before connecting. */
LwConnection *lw_connection_new (LwBackend *backend, LwConnectionLostFunc lost, gpointer data);
void lw_connection_free (LwConnection *self);
/* Of the program, on the server's machine; 0 before the connection is made. */
int lw_connection_get_pid (LwConnection *self);
/* Has the debugger ask the server something, if it is idle. The program must be stopped: a server
 * answers nothing while it runs. */
void lw_connection_ping (LwConnection *self);
/* For how long a ping has been unanswered. */
GTimeSpan lw_connection_get_delay (LwConnection *self);
