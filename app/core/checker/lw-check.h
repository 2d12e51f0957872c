#pragma once

#include "core/base/lw-number.h"

/* What a run of the Memory Checker looks for. */
typedef enum
{
  /* With compute-sanitizer. */
  LW_CHECK_ACCESSES,
  LW_CHECK_RACES,
  LW_CHECK_UNINITIALIZED,
  LW_CHECK_SYNCHRONIZATION,
  LW_CHECK_LEAKS, /* and accesses */
  LW_N_SANITIZER_CHECKS,

  /* With Lanewise's own patch. */
  LW_CHECK_NANS = LW_N_SANITIZER_CHECKS,
  LW_CHECK_WRITERS,
} LwCheckKind;

/* Some memory, named in a way that holds in every run of a program. */
typedef struct
{
  guint64 allocation_size;
  guint64 ordinal; /* how many allocations of that size come before it */
  guint64 offset;
  guint64 length;
} LwAllocationRange;

typedef struct
{
  LwCheckKind kind;
  gboolean wants_infinities; /* as well as NaNs */
  LwAllocationRange range;   /* whose writers are wanted */
  LwNumberType element;      /* of the range, if the user has said */
} LwCheck;

/* "the 4 bytes at offset 280 of an allocation of 1024 bytes" */
char *lw_allocation_range_describe (const LwAllocationRange *self);

/* An empty @name is that of the default. */
gboolean lw_check_parse (const char *name, LwCheck *check, GError **error);
/* As in scripts: "racecheck". */
const char *lw_check_kind_get_name (LwCheckKind kind);
/* These two are for the sanitizer's checks. What it finds, within a sentence: "races". */
const char *lw_check_kind_get_subject (LwCheckKind kind);
/* For a menu or a button, with a mnemonic. */
const char *lw_check_kind_get_label (LwCheckKind kind);
gboolean lw_check_is_search (const LwCheck *self);
gboolean lw_check_covers (const LwCheck *self, LwCheckKind kind);
