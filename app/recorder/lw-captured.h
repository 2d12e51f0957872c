#pragma once

#include <dlfcn.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#include "recorder/lw-calls.h"
#include "recorder/lw-link.h"

/* What --capture preloads is the recorder with these files added. It starts no thread, and gathers
 * nothing itself: it tells the node's monitor when the process starts and ends. */

/* The definition that the program would have got without this library. */
#define LW_NEXT(name)                                                                              \
  ((__typeof__ (&(name))) (lw_next.name != NULL ? lw_next.name : lw_find_symbol (RTLD_NEXT, #name)))

#define LW_WRAPPED(X)                                                                              \
  X (_exit)                                                                                        \
  X (sigaction)                                                                                    \
  X (signal) X (__sysv_signal) X (execve) X (execvpe) X (fexecve) X (posix_spawn) X (posix_spawnp)

/* They are looked up at the start, which a signal handler or the child of vfork() could not do. */
typedef struct
{
#define LW_DECLARE(name) void *(name);
  LW_WRAPPED (LW_DECLARE)
} LwNext;

extern LwNext lw_next;

/* lw-captured.c */

/* The library's path. NULL if this process is not being captured. */
const char *lw_captured_get_library (void);
/* Tells the monitor of an event, and waits for it. */
void lw_captured_report (LwEvent event);

/* lw-captured-python.c */

/* Does nothing unless an interpreter is running on this thread. */
void lw_captured_watch_python (void);

/* lw-captured-signals.c */

void lw_captured_watch_signals (void);
