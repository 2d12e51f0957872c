#pragma once

#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-run.h"
#include "core/gdb/lw-gdb-version.h"
#include "core/system/lw-target.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* The debugger takes a dump's path raw, so it gets a descriptor instead. */
#define LW_GDB_DUMP_FD 3
#define LW_GDB_CORE_FD 4

typedef enum
{
  LW_SPAWN_INIT_FILES = 1 << 0, /* the debugger reads the user's */
  LW_SPAWN_LIVE = 1 << 1,       /* the target is going to run, and is not only open */
} LwSpawnFlags;

/* A PATH on which @debugger finds the tools of its own version. @first_folder may be NULL. */
char *lw_gdb_make_search_path (const char *debugger, const char *first_folder);
/* @exec is NULL unless the debugger is to start a program, which then gets @terminal. */
LwBackend *lw_gdb_spawn (const char *debugger,
                         const char *search_path,
                         const LwTarget *target,
                         const LwExec *exec,
                         const char *terminal,
                         LwSpawnFlags flags,
                         GError **error);
/* Asserts the settings that the parsing of values relies on. A debugger refuses those it lacks. */
void lw_gdb_add_settings (LwBatch *batch);
gboolean lw_gdb_set_up (LwJob *job, LwDebuggerInfo *info, GError **error);
/* Runs a console or MI command of a configuration, and then asserts the settings again. */
gboolean lw_gdb_run_command (LwJob *job, const char *line, char **output, GError **error);
/* The last line of each report of AddressSanitizer then comes on the debugger's console. */
void lw_gdb_echo_asan_summaries (LwJob *job);
gboolean lw_gdb_set_terminal (LwJob *job, GError **error);
/* The stop of a target that was stopped from the start. */
LwStop *lw_gdb_find_first_stop (LwJob *job, LwStopReason reason);
