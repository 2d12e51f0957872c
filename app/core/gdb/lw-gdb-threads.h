#pragma once

#include "core/gdb/lw-gdb-stack.h"

typedef struct
{
  int id;        /* the debugger's */
  int system_id; /* the kernel's; 0 if unknown */
  char *name;
  LwFrame *top;
  LwFrame *own; /* not set by the debugger: the innermost frame in the user's code, or NULL */
} LwHostThread;

/* Of LwHostThread. May wait. */
GPtrArray *lw_gdb_list_host_threads (LwJob *job, GError **error);
