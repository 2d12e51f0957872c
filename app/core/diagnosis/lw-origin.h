#pragma once

#include "core/diagnosis/lw-candidate-warps.h"
#include "core/values/lw-arguments.h"

/* The argument that a bad address comes from, and what is wrong with it or with the index. */

typedef enum
{
  LW_FLAW_UNKNOWN,
  LW_FLAW_NULL,
  LW_FLAW_ON_HOST,
  LW_FLAW_UNMAPPED,
  LW_FLAW_SAME_PAGE, /* the dump lacks the memory, but the pointer is in the page at fault */
  LW_FLAW_MISALIGNED,
  LW_FLAW_INDEX_TOO_SMALL, /* by 2^32 */
  LW_FLAW_INDEX_NEGATIVE,  /* after an overflow by more than that */
  LW_FLAW_INDEX_TOO_LARGE, /* by 2^32 */
} LwFlaw;

typedef struct
{
  const LwArgument *argument; /* NULL if it is not known */
  guint offset;               /* of the pointer, in that argument */
  guint64 pointer;
  LwFlaw flaw;

  /* If the pointer is not mapped, and far from all that are: the nearest of those. Else NULL. */
  const LwArgument *neighbour;
  guint64 neighbour_pointer;
} LwOrigin;

/* @arguments may be NULL, and must outlive the result. If @thread is NULL, this tells what is true
 * of every thread. May wait. */
LwOrigin lw_origin_find (const LwAccessAnalysis *analysis,
                         const LwArguments *arguments,
                         const LwFaultingThread *thread);

/* lw-origin-text.c */

/* "256 GiB" or "1.5 MiB" */
char *lw_describe_distance (guint64 distance);
/* "argument 1 (`const float *`)", or with debug information "`in`" */
char *lw_origin_describe_pointer (const LwOrigin *origin);
/* "256 GiB past `out`" */
char *lw_describe_offset (guint64 address, guint64 pointer, const char *name);
/* "argument 1 (`const float *`) is null"; NULL if no flaw is known. */
char *lw_origin_describe_flaw (const LwOrigin *origin, guint alignment);
