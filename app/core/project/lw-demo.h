#pragma once

#include "core/session/lw-session.h"

typedef enum
{
  LW_DEMO_LIVE, /* a kernel, built here and run on the GPU */
  LW_DEMO_DUMP, /* a dump of the same kernel */
  LW_DEMO_HOST, /* a C program, for plain gdb */
} LwDemoKind;

/* The bundled example, in the best form that this machine can show. It owns a temporary folder. */
typedef struct _LwDemo LwDemo;

typedef void (*LwDemoFunc) (LwDemoKind kind, gpointer data);

/* The current inferior must have no target. @opened is called when it has been given one, and
 * @ready once the demo has made its stops, or has failed. Neither is called if this call fails. */
LwDemo *lw_demo_start (
    LwSession *session, LwDemoFunc opened, LwDemoFunc ready, gpointer data, GError **error);
void lw_demo_free (LwDemo *self);
