#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"
#include "core/system/lw-dump-file.h"

/* Answers that are slow to get, and hold for as long as the debugger runs. Private to this folder.
 */
typedef struct
{
  GHashTable *n_definitions; /* by the name of a type */
  GHashTable *kernel_facts;  /* by the process, device, kernel and grid */
  char *registrars;          /* the list of nvcc's functions that register variables */
  char *registrations;       /* their code */
  LwOmissions omissions;     /* of the dump that is open */
  GArray *managed; /* its managed memory, as LwDumpFile has it; NULL for any other target */
} LwGdbCaches;

/* Borrowed from the job's backend. Does not wait. */
LwGdbCaches *lw_job_get_caches (LwJob *job);
