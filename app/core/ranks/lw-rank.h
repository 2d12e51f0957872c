#pragma once

#include "core/gdb/lw-gdb-stack.h"

#define LW_NO_RANK (-1)

typedef enum
{
  LW_RANK_STARTING,
  LW_RANK_RUNNING,
  LW_RANK_STOPPED,
  LW_RANK_EXITED,
  LW_RANK_LOST, /* its debugger is silent, or dead */
  LW_RANK_NOT_DEBUGGED,
  LW_RANK_DUMPED, /* only its files are at hand */
  LW_RANK_UNREADABLE,
} LwRankState;

typedef enum
{
  LW_STACK_GPU,
  LW_STACK_PYTHON,
  LW_STACK_HOST,
  LW_N_STACK_KINDS,
} LwStackKind;

/* One process of a job at one moment, live or dumped. Whoever makes it fills it in, and from then
 * on it never changes. It owns its texts and arrays, each of which may be NULL. */
typedef struct
{
  int number; /* or LW_NO_RANK */
  char *name; /* what it is called, unless its number singles it out */
  char *host;
  int pid; /* or 0 */

  /* Ranks agree if they have these in common. */
  LwRankState state;
  char *detail; /* "exited with code 3" */
  char *file;
  int line;
  char *key; /* whatever else counts; it is never shown */

  char *description;     /* shown in place of those */
  gboolean has_failed;   /* among groups of one size, its own comes first */
  gboolean is_set_aside; /* as a launcher is: it comes last, and is never the odd one */

  GPtrArray *stacks[LW_N_STACK_KINDS]; /* of LwFrame, innermost first */

  gpointer data; /* its maker's */
  GDestroyNotify destroy;
} LwRank;

LwRank *lw_rank_new (int number);
LwRank *lw_rank_ref (LwRank *self);
void lw_rank_unref (LwRank *self);
/* "rank 2", or its name. */
char *lw_rank_dup_name (const LwRank *self);
/* "stopped at ring.c:29" */
char *lw_rank_describe (const LwRank *self);
/* Adds "rank", "name", "host", "pid", "state", "file" and "line" to an open object. */
void lw_json_add_rank (JsonBuilder *builder, const LwRank *self);

/* An empty array that holds references to LwRanks. */
GPtrArray *lw_rank_array_new (void);
#define lw_rank_at(ranks, index) ((LwRank *) g_ptr_array_index (ranks, index))
/* "ranks 0, 1 and 3", or "a.nvcudmp, b.nvcudmp and 7 more". It is short, however many they are. */
char *lw_rank_array_describe (const GPtrArray *ranks);
/* Adds the member "ranks" to an open object: the numbers of those that have one. */
void lw_json_add_rank_numbers (JsonBuilder *builder, const GPtrArray *ranks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwRank, lw_rank_unref)
