#pragma once

#include "core/capture/lw-job-process.h"

/* One node's part in one gathering. */
typedef struct
{
  guint number;
  LwCause cause;
  char *folder;
  const char *node_folder;
  guint64 reserve; /* the bytes of the disk that are to stay free */
  gboolean dumps_all;
} LwGathering;

/* Writes the evidence of those of @all, which are LwJobProcesses by their ids, that are outdated.
 * Their dumps are no longer watched afterwards. Only a fiber may call it. */
void lw_gathering_run (const LwGathering *self, GHashTable *all);
