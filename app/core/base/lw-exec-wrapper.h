#pragma once

#include "agent/lw-exec.h"
#include "core/base/lw-spawn.h"

/* How to start a program, and the instructions for the wrapper that does so: see agent/lw-exec.h.
 */

typedef struct
{
  char *program; /* NULL for the first word */
  GStrv argv;
  char *folder;
  GStrv environment; /* the whole of it */
  GStrv removed;     /* the names in the machine's own that it lacks */
  char *input;       /* a file, as standard input; or NULL */
} LwExec;

typedef enum
{
  LW_EXEC_EXACT,
  LW_EXEC_INSTRUMENTED, /* the libraries that the tool injects are kept */
  LW_EXEC_TRACED,       /* see lw-exec-tracer.h */
} LwExecMode;

void lw_exec_clear (LwExec *self);
const char *lw_exec_get_program (const LwExec *self);

/* The words that start the wrapper. */
GStrv lw_exec_wrapper_dup_command (LwMachine *machine);
/* Whether the program's environment differs from that of the tool which starts it. */
gboolean lw_exec_wrapper_is_needed (LwSpawn *tool, const LwExec *exec);
/* Call it once the rest of @tool's environment is set. */
void lw_exec_wrapper_prepare (LwSpawn *tool, const LwExec *exec, LwExecMode mode);
/* Gives the program the standard input and outputs of the process @pid, or with 0 of the agent. */
void lw_exec_wrapper_pass_streams (LwSpawn *tool, int pid);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwExec, lw_exec_clear)
