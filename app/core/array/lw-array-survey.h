#pragma once

#include "core/array/lw-array.h"

#define LW_NO_INDEX G_MAXUINT
#define LW_MAX_SPANS 2048

/* What is worth finding in an array. */
typedef enum
{
  LW_FINDING_NOT_FINITE,
  LW_FINDING_CHANGED,
  LW_FINDING_DIFFERENT, /* from the reference */
  LW_N_FINDINGS,
} LwFinding;

#define LW_FINDING_BIT(finding) (1U << (finding))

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
} LwSpan;

/* One pass over an array: its statistics, and how it differs from two others. The caller fills in
 * the first part, with references that the survey takes. */
typedef struct
{
  LwArray *array;
  LwArray *previous;  /* of the same type and length, or NULL */
  LwArray *reference; /* of the same length, or NULL */
  LwTolerance tolerance;

  guint8 *findings; /* the bits of each element */
  guint counts[LW_N_FINDINGS];
  guint n_nan;
  guint n_zero;
  guint lowest, highest; /* as in a span */
  long double mean;
  double deviation;
  guint worst;   /* the farthest from the reference of those that differ, or LW_NO_INDEX */
  GArray *spans; /* of all elements */
} LwArraySurvey;

void lw_array_survey_run (LwArraySurvey *self);
void lw_array_survey_free (LwArraySurvey *self);
guint lw_array_survey_find (const LwArraySurvey *self, LwFinding finding, guint from);
GArray *lw_array_survey_get_spans (const LwArraySurvey *self, LwSeries series);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwArraySurvey, lw_array_survey_free)
