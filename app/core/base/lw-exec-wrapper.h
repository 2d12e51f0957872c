#pragma once

#include <gio/gio.h>

/* The debugger and compute-sanitizer start a program through a shell, which drops and rewrites
 * variables, and which would itself load the program's LD_PRELOAD. So they are given Lanewise to
 * start, with this option. It sets up the folder and the environment, and becomes the program. */
#define LW_EXEC_WRAPPER_OPTION "--exec-wrapper"

typedef struct
{
  char *program; /* NULL for the first word */
  GStrv argv;
  char *folder;
  GStrv environment; /* the whole of it */
  GStrv removed;     /* the names in Lanewise's own that it lacks */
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

/* The words that start the wrapper. They work even after an upgrade has replaced the file. */
GStrv lw_exec_wrapper_dup_command (void);
/* Whether the program's environment differs from that of the tool which starts it. */
gboolean lw_exec_wrapper_is_needed (GSubprocessLauncher *tool, const LwExec *exec);
/* Call it once the rest of @tool's environment is set. */
void lw_exec_wrapper_prepare (GSubprocessLauncher *tool, const LwExec *exec, LwExecMode mode);
/* Gives the program the standard input and outputs of the process @pid, a descendant of ours. */
gboolean lw_exec_wrapper_pass_streams (GSubprocessLauncher *tool, int pid, GError **error);
/* Returns only on failure, with the exit status. */
int lw_exec_wrapper_main (void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwExec, lw_exec_clear)
