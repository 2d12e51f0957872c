#pragma once

#include "core/ranks/lw-rank.h"
#include "core/report/lw-dump-summary.h"
#include "core/report/lw-host-place.h"

/* What a process is told apart by: the first of these that holds. */
typedef enum
{
  LW_FATE_FAULT, /* on the GPU */
  LW_FATE_END,   /* on the host: a signal, or an exit with an error */
  LW_FATE_UNREADABLE,
  LW_FATE_KERNELS, /* some were running */
  LW_FATE_HOST,    /* only its stacks are left, if those are */
} LwFate;

/* The files that one process has left, and what has been read of them. It is the data of an LwRank.
 * Each pointer but the label may be NULL. */
typedef struct
{
  char *label; /* of its dump, else of its stacks: a base name, unless more is needed */
  char *dump;  /* these three are absolute paths */
  char *stacks;
  char *record;

  char *error; /* a sentence on why its dump cannot be read, or the stacks of one that has none */
  char *fingerprint;
  LwDumpSummary *gpu;           /* perhaps that of an earlier process with the same fingerprint */
  const LwKernelPlaces *kernel; /* the one of its kernels to name */
  GBytes *launches;             /* of LwLaunchMark */

  gboolean is_captured;
  LwRole role;
  char *program;
  char *end; /* "received SIGSEGV" */
  LwHostPlace *host;
  GPtrArray *notes; /* sentences on what is missing; never NULL */
} LwDumpedProcess;

/* With an empty LwDumpedProcess. */
LwRank *lw_dumped_rank_new (const char *label);
/* NULL for a rank that is not one of these. */
LwDumpedProcess *lw_rank_get_dumped (const LwRank *self);
/* Reads all that needs no debugger. May wait, so only a fiber may call it. */
void lw_dumped_rank_read (LwRank *self, LwSourceMap *source_map);

LwFate lw_dumped_process_get_fate (const LwDumpedProcess *self);
/* @with_sizes, it is the same for processes that agree. */
char *lw_dumped_process_dup_key (const LwDumpedProcess *self, gboolean with_sizes);
