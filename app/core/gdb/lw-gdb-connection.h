#pragma once

#include "core/gdb/lw-backend.h"

/* The debugger's connection to a server. The debugger reports no stop when that is lost, and looks
 * at it only when it has something to ask. */
typedef struct _LwConnection LwConnection;

/* Called from the main loop, and may free the connection. */
typedef void (*LwConnectionLostFunc) (gpointer data);

LwConnection *lw_connection_new (LwBackend *backend, LwConnectionLostFunc lost, gpointer data);
void lw_connection_free (LwConnection *self);
int lw_connection_get_pid (LwConnection *self);
void lw_connection_ping (LwConnection *self);
GTimeSpan lw_connection_get_delay (LwConnection *self);
