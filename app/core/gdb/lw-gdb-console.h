#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-backend.h"

/* What came of commands that the user typed. */
typedef struct
{
  char *output;
  char *error;        /* NULL on success */
  gboolean timed_out; /* they were interrupted */
  gboolean has_moved; /* the program ran, and stands elsewhere or has ended */
  LwContext context;  /* the thread and frame that they left selected */
} LwConsoleResult;

void lw_console_result_clear (LwConsoleResult *self);

gboolean lw_gdb_run_commands (LwJob *job,
                              const LwContext *context,
                              const GPtrArray *style,
                              const char *text,
                              LwConsoleResult *result);
gboolean lw_gdb_is_between_commands (LwBackend *backend);
GStrv lw_gdb_complete (LwJob *job, const LwContext *context, const char *line, char **common);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwConsoleResult, lw_console_result_clear)
