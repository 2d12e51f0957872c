#pragma once

#include "core/array/lw-array.h"

#define LW_NO_INDEX G_MAXUINT
#define LW_MAX_SPANS 2048

/* What is worth finding in an array. */
typedef enum
{
  LW_ARRAY_SEARCH_NOT_FINITE,
  LW_ARRAY_SEARCH_CHANGED,
  LW_ARRAY_SEARCH_DIFFERENT, /* from the reference */
  LW_N_ARRAY_SEARCHES,
} LwArraySearch;

#define LW_ARRAY_SEARCH_BIT(search) (1U << (search))

/* Two floats agree if they differ by at most absolute + relative × |reference|. For integers only
 * the absolute part counts. */
typedef struct
{
  double absolute;
  double relative;
} LwTolerance;

/* Every @step-th element from @first on. */
typedef struct
{
  guint first;
  guint step;
  guint count;
} LwSeries;

/* Neighbours in a series, as much as a plot needs of them. The indices are the array's. */
typedef struct
{
  guint lowest, highest; /* of the finite ones; LW_NO_INDEX if there is none */
  guint notable;         /* the first with a finding, or LW_NO_INDEX */
  guint findings;
} LwArraySpan;

/* One pass over an array: its statistics, and how it differs from two others. The caller fills in
 * the first part, with references that the statistics take over. */
typedef struct
{
  LwArray *array;
  LwArray *previous;  /* of the same type and length, or NULL */
  LwArray *reference; /* of the same length, or NULL */
  LwTolerance tolerance;

  guint8 *findings; /* the bits of each element */
  guint counts[LW_N_ARRAY_SEARCHES];
  guint n_nan;
  guint n_zero;
  guint lowest, highest; /* as in a span */
  long double mean;
  double deviation;
  guint worst;   /* the farthest from the reference of those that differ, or LW_NO_INDEX */
  GArray *spans; /* of all elements */
} LwArrayStatistics;

/* It can take a while, and may run on any thread. */
void lw_array_statistics_run (LwArrayStatistics *self);
void lw_array_statistics_free (LwArrayStatistics *self);
/* The first such element from @from on, and then from the start again; LW_NO_INDEX if none. */
guint lw_array_statistics_find (const LwArrayStatistics *self, LwArraySearch search, guint from);
/* Cuts @series into at most LW_MAX_SPANS of equal length. Returns a reference. */
GArray *lw_array_statistics_get_spans (const LwArrayStatistics *self, LwSeries series);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwArrayStatistics, lw_array_statistics_free)
