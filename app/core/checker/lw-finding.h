#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-row.h"

/* One error of one thread. */
typedef struct
{
  LwDim3 block;
  LwDim3 thread;
  gboolean has_address;
  guint64 address;
} LwBadAccess;

/* All that the Memory Checker found of one kind on one line. */
#define LW_TYPE_FINDING (lw_finding_get_type ())
G_DECLARE_FINAL_TYPE (LwFinding, lw_finding, LW, FINDING, LwRow)

struct _LwFinding
{
  LwRow parent_instance;

  char *text;     /* the sanitizer's own words */
  char *function; /* may be NULL */
  char *file;     /* the innermost place in the user's own code, as bytes; may be NULL */
  int line;
  gboolean is_on_device; /* as opposed to a call that failed */
  guint count;
  GArray *bad_accesses; /* of LwBadAccess; empty if no thread is named */
  guint n_threads;      /* different ones */
};

LwFinding *lw_finding_new (void);
/* Sorts the bad accesses in grid order, and counts their threads. */
void lw_finding_sort (LwFinding *self);
/* "lab.cu:73"; without line information, the function. */
char *lw_finding_dup_place (LwFinding *self);
/* "lab.cu:73: Invalid __global__ read of size 4 bytes is misaligned (80 threads)" */
char *lw_finding_describe (LwFinding *self);
