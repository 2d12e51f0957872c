#pragma once

#include <glib.h>

/* Tells whether processes get anywhere. docs/capture.md has the rules. In doubt, they do. */
typedef struct _LwProgress LwProgress;

typedef struct
{
  int pid;
  gboolean is_launcher;
} LwWatchedProcess;

/* The records lie in @node_folder. */
LwProgress *lw_progress_new (const char *node_folder);
void lw_progress_free (LwProgress *self);
/* Whether any of the LwWatchedProcesses has made progress since the last call. It blocks, and is
 * for one thread at a time. */
gboolean lw_progress_check (LwProgress *self, const GArray *processes);
