#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "agent/lw-buffer.h"

/* For each group of channels that Lanewise opens, the agent forks a process that reads requests
 * from the first of them. Both ends come from one build, and are little-endian. */

#define LW_MESSAGE_MAX_SIZE (64 << 20)

/* A, B and C are the numbers of a request, and PATH its first string. */
typedef enum
{
  /* Each of these gets one reply. */
  LW_REQUEST_DESCRIBE,    /* gives LwDescription, and then the environment */
  LW_REQUEST_STAT,        /* of many paths; gives an LwFileStatus and the real path for each */
  LW_REQUEST_LIST,        /* of many folders; gives the entries of each, and an empty string */
  LW_REQUEST_READ,        /* at most B bytes of PATH, from A on; and when it was modified */
  LW_REQUEST_READ_LINK,   /* of PATH */
  LW_REQUEST_WRITE,       /* what follows PATH, at A. At 0 it makes a new file with the mode B */
  LW_REQUEST_REPLACE,     /* gives PATH the content of the second path, which is removed */
  LW_REQUEST_RENAME,      /* PATH to the second path, which must not exist */
  LW_REQUEST_MAKE_FOLDER, /* PATH and its parents, with the mode A */
  LW_REQUEST_REMOVE,      /* PATH; with all that is in it if A is set */
  LW_REQUEST_KILL,        /* sends the process or group A the signal B */
  LW_REQUEST_SCAN_DUMP,   /* PATH; gives what lw_dump_scan() does */
  LW_REQUEST_UNMARK_DUMP, /* copies PATH to the second path, without the scan's marks */

  /* These keep their channels. */
  LW_REQUEST_SPAWN,    /* see lw-agent-spawn.h */
  LW_REQUEST_TERMINAL, /* gives the device of the second channel. Each further one sets its size to
                        * A rows and B columns, and with C resets it */
} LwRequest;

/* The first strings of the reply to LW_REQUEST_DESCRIBE. Its numbers are the user and the bytes of
 * memory. */
typedef enum
{
  LW_DESCRIPTION_AGENT,   /* a path that runs it */
  LW_DESCRIPTION_SCRATCH, /* a private folder, which goes with the agent */
  LW_DESCRIPTION_FOLDER,  /* the working folder */
  LW_DESCRIPTION_HOST_NAME,
  LW_N_DESCRIPTIONS,
} LwDescription;

typedef struct
{
  int32_t error; /* of stat(); if it is set, the rest is 0 but for is_link */
  uint32_t mode;
  int32_t access; /* those of R_OK, W_OK and X_OK that the user has */
  int32_t is_link;
  int64_t modified; /* nanoseconds */
  int64_t size;
  uint64_t inode;
} LwFileStatus;

/* The first character of an entry of a folder, which its name follows. */
typedef enum
{
  LW_ENTRY_IS_FOLDER = 'd',
  LW_ENTRY_IS_FILE = 'f',
  LW_ENTRY_IS_EXECUTABLE = 'x',
  LW_ENTRY_IS_FOLDER_LINK = 'D',
  LW_ENTRY_IS_OTHER = 'o',
} LwEntryType;

typedef struct
{
  int64_t kind; /* of a request, an LwRequest; of a reply, 0 or an errno */
  int64_t numbers[3];
  LwBuffer data;
} LwMessage;

/* These block, and are false once the socket has closed. */
bool lw_message_send (const LwMessage *self, int socket);
/* @self is cleared first. */
bool lw_message_receive (LwMessage *self, int socket);
void lw_message_clear (LwMessage *self);
