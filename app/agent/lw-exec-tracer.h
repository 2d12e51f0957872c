#pragma once

#include <stdbool.h>

/* Which program a script is going to start can only be seen by running it, and cuda-gdb cannot
 * follow both sides of a fork. So the exec wrapper stays as the script's parent, traces all its
 * processes, and holds each at its exec() until Lanewise has decided about it.
 *
 * They talk through a socket, which is the tracer's descriptor LW_EXEC_TRACER_FD. The
 * tracer sends the ID of each such process as an int, and gets an LwExecVerdict. */
#define LW_EXEC_TRACER_FD 399
#define LW_EXEC_RESUME (-1)

typedef struct
{
  int pid;
  int exit_code; /* that it is to end with at once, or LW_EXEC_RESUME */
} LwExecVerdict;

/* Returns true in a new child that is being traced, or false with errno set. The parent exits with
 * the child's status when all are gone, and takes them along if it is killed. */
bool lw_exec_tracer_fork (void);
