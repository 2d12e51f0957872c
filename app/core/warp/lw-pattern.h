#pragma once

#include "core/base/lw-focus.h"

typedef enum
{
  LW_SAMPLE_TEXT, /* can only be equal to another, or not */
  LW_SAMPLE_INTEGER,
  LW_SAMPLE_ADDRESS,
  LW_SAMPLE_REAL,
} LwSampleKind;

/* One lane's or rank's value. A long double holds every 64-bit integer and every double exactly. */
typedef struct
{
  const char *text; /* NULL if it has no value */
  LwSampleKind kind;
  long double number;
  gboolean is_single; /* it is a float */
} LwSample;

/* The pattern over the lanes that have a value, such as "all 7" or "10*lane"; else NULL. */
char *lw_pattern_find (const LwSample samples[LW_WARP_SIZE], gboolean hexadecimal);
/* The same for the @samples of @count @ranks, which ascend. A few of them may be outliers, as in
 * "8*rank but rank 2", and numbers that have no other pattern give their range. */
char *lw_pattern_find_in_ranks (const LwSample *samples,
                                const guint *ranks,
                                guint count,
                                gboolean hexadecimal,
                                gboolean *is_outlier);
