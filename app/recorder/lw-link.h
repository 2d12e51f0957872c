#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

/* How the processes of a captured job reach the monitor of their node: see docs/capture.md. Both
 * the preloaded library and Lanewise are built with this. */

#define LW_LINK_LIBRARY "liblanewise-capture.so"
/* Beside the library. It has strings, each with a NUL: the run's name, the temporary folder, the
 * flags for dumps and the run's folder; the monitor's environment, and an empty one; the
 * monitor's command, to which the node's folder is added; an empty one; and that of its copy. */
#define LW_LINK_SETTINGS "settings"
#define LW_LINK_MAX_SETTINGS 32768
/* In the run's folder. A node that lacks Lanewise makes the first, and waits for the second. */
#define LW_LINK_COPY_WANTED "copy-wanted"
#define LW_LINK_COPY_MADE "copy-made"
/* In the run's folder, followed by the name of a host on which the monitor did not start. */
#define LW_LINK_FAILURE_PREFIX "failed-"

/* In the node's folder, after a process's id. Both are FIFOs. */
#define LW_LINK_DUMP_SUFFIX ".dump"
#define LW_LINK_TRIGGER_SUFFIX ".trigger"

#define LW_LINK_MAX_FOLDER 512

typedef enum
{
  LW_EVENT_START,    /* after fork() or exec() */
  LW_EVENT_CUDA,     /* its first use */
  LW_EVENT_EXEC,     /* with 1 before it, and with 0 if it has failed */
  LW_EVENT_UNCAUGHT, /* an exception of Python's */
  LW_EVENT_EXIT,
  LW_EVENT_SIGNAL, /* one that is about to end it */
} LwEventKind;

typedef struct
{
  uint32_t kind;
  int32_t number; /* the status or the signal */
  uint64_t exception_type;
  uint64_t traceback;

  /* lw_link_send() fills these in. */
  int64_t thread;
  uint64_t environment; /* the address of environ */
} LwEvent;

/* The private folder of this process's node, in @temporary or else in /tmp. A container and a step
 * of Slurm's each count as a node, since each may end by itself. */
void lw_link_name_folder (char folder[LW_LINK_MAX_FOLDER], const char *temporary, const char *run);
/* Of an abstract Unix socket. Returns its length. */
socklen_t lw_link_get_address (struct sockaddr_un *address, const char *folder);
/* Lets the monitor trace this process, tells it of an event, and waits until it has dealt with
 * that. False if there is no monitor. It is safe in a signal handler. */
bool lw_link_send (const char *folder, LwEvent event);
