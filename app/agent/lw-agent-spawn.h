#pragma once

#include "agent/lw-message.h"

/* LW_REQUEST_SPAWN has LwSpawnOptions and a signal as its numbers, and instructions as its strings.
 * The first reply has the process ID, and the second its status from waitpid(). Meanwhile each
 * LW_REQUEST_KILL sends the signal B to the process, or to its group if A is negative. If the
 * channel closes first, the group gets the request's signal. */

typedef enum
{
  LW_SPAWN_OWN_SESSION = 1 << 0,
  LW_SPAWN_TAKES_TERMINAL = 1 << 1, /* its standard input becomes that session's */
  LW_SPAWN_NO_CORE_FILE = 1 << 2,
} LwSpawnOptions;

/* The first character of an instruction. Those that set a descriptor go on with its number and a
 * blank. */
typedef enum
{
  LW_SPAWN_ARGUMENT = 'a',
  LW_SPAWN_VARIABLE = 'e',
  LW_SPAWN_FOLDER = 'd',
  LW_SPAWN_LEFTOVERS = 'l', /* a folder in which one named by its ID is removed after its end */

  LW_SPAWN_CHANNEL = 'c', /* the index of one of the request's */
  LW_SPAWN_FILE = 'r',    /* a path, to read */
  LW_SPAWN_DEVICE = 'w',  /* a path, to read and write */
  LW_SPAWN_STREAM = 's',  /* "FD PID": that of another process, or of the agent if PID is 0 */
} LwSpawnOpcode;

/* Opens what the instruction for a file, a device or a stream names. Returns -1 with errno set. */
int lw_agent_open_descriptor (LwSpawnOpcode opcode, const char *operand);
/* For between fork() and exec(). @orphan_signal may be 0. */
void lw_agent_set_up_child (LwSpawnOptions options, int orphan_signal);
/* Serves the request until the process has ended. @fds are the channels. */
void lw_agent_spawn (const LwMessage *request, const int *fds, size_t n_fds);
/* Serves LW_REQUEST_TERMINAL until its channel closes. */
void lw_agent_keep_terminal (int requests, int device);
