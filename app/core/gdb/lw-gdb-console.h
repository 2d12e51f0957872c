#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-backend.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* What came of commands that the user typed. */
typedef struct
{
  char *output;
  char *error;        /* NULL on success */
  gboolean timed_out; /* they were interrupted */
  gboolean has_moved; /* the program ran, and has stopped elsewhere or has ended */
  LwContext context;  /* the thread and frame that they left selected */
} LwConsoleResult;

void lw_console_result_clear (LwConsoleResult *self);

/* Runs one command or a block. @style holds the user's “set print …” lines, which are in force for
 * it alone. FALSE if the job was cancelled. */
gboolean lw_gdb_run_commands (LwJob *job,
                              const LwContext *context,
                              const GPtrArray *style,
                              const char *text,
                              LwConsoleResult *result);
/* Whether what the debugger prints now belongs to no command. */
gboolean lw_gdb_is_between_commands (LwBackend *backend);
/* The completions of @line. @common gets what they all start with, or NULL. */
GStrv lw_gdb_complete (LwJob *job, const LwContext *context, const char *line, char **common);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwConsoleResult, lw_console_result_clear)
