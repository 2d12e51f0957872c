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

/* In grid order. */
int lw_bad_access_compare (gconstpointer first, gconstpointer second);

/* A library's kernels often differ only in a functor among their template arguments, so its name is
 * kept. @name may be NULL. */
char *lw_kernel_shorten_name (const char *name);

/* A line that has a part in a finding. */
#define LW_TYPE_FINDING_PLACE (lw_finding_place_get_type ())
G_DECLARE_FINAL_TYPE (LwFindingPlace, lw_finding_place, LW, FINDING_PLACE, LwRow)

typedef enum
{
  LW_ROLE_NONE,
  LW_ROLE_READ,
  LW_ROLE_WRITE,
  LW_ROLE_ALLOCATION,
  LW_ROLE_CALLER, /* of the place before it */
} LwPlaceRole;

struct _LwFindingPlace
{
  LwRow parent_instance;

  LwPlaceRole role;
  char *function; /* may be NULL */
  char *file;     /* as bytes; NULL without line information */
  int line;
};

LwFindingPlace *
lw_finding_place_new (LwPlaceRole role, const char *function, const char *file, int line);
/* "lab.cu:73"; without line information, the function. */
char *lw_finding_place_describe (LwFindingPlace *self);
/* For scripts, and for people. */
const char *lw_place_role_get_name (LwPlaceRole role);
const char *lw_place_role_get_label (LwPlaceRole role);

/* In the order in which they are listed. */
typedef enum
{
  LW_FINDING_THREAD, /* an error of GPU threads */
  LW_FINDING_RACE,
  LW_FINDING_CALL, /* on the host */
  LW_FINDING_LEAK,
  LW_FINDING_STORE,
  LW_FINDING_TRANSFER, /* the host has copied to some memory, or set it */
} LwFindingKind;

/* All that the Memory Checker found of one kind on one line. */
#define LW_TYPE_FINDING (lw_finding_get_type ())
G_DECLARE_FINAL_TYPE (LwFinding, lw_finding, LW, FINDING, LwRow)

struct _LwFinding
{
  LwRow parent_instance;

  LwFindingKind kind;
  gboolean is_warning; /* of a store: it may well be no NaN */
  char *text;
  char *function; /* may be NULL. Of a store, the kernel */
  char *file;     /* the innermost place in the user's own code, as bytes; may be NULL */
  int line;
  guint count;
  guint64 size;         /* of a leak */
  guint launch;         /* of the first store; for a transfer, the last before it */
  GArray *bad_accesses; /* of LwBadAccess; empty if no thread is named */
  guint n_threads;      /* different ones */
  GPtrArray *places;    /* of LwFindingPlace: the accesses of a race, or the stack of a leak */
  GPtrArray *stores;    /* of LwGpuStore, in order */
};

/* @file counts only with a @line. */
LwFinding *lw_finding_new (LwFindingKind kind, const char *function, const char *file, int line);
/* Sorts the bad accesses in grid order, and counts their threads. */
void lw_finding_sort (LwFinding *self);
/* "lab.cu:73"; without line information, the function. */
char *lw_finding_dup_place (LwFinding *self);
/* The same for the findings of two searches that are about the same kernel and line. */
char *lw_finding_dup_key (LwFinding *self);
/* "lab.cu:73: Invalid __global__ read of size 4 bytes is misaligned (80 threads)" */
char *lw_finding_describe (LwFinding *self);
