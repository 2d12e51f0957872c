#pragma once

#include "core/base/lw-focus.h"

typedef enum
{
  LW_SAMPLE_TEXT, /* can only be equal to another, or not */
  LW_SAMPLE_INTEGER,
  LW_SAMPLE_ADDRESS,
  LW_SAMPLE_REAL,
} LwSampleKind;

/* One lane's value. A long double holds every 64-bit integer and every double exactly. */
typedef struct
{
  const char *text; /* NULL if the lane has no value */
  LwSampleKind kind;
  long double number;
} LwSample;

/* The pattern over the lanes that have a value, such as "all 7" or "10*lane"; else NULL. */
char *lw_pattern_find (const LwSample samples[LW_WARP_SIZE], gboolean hexadecimal);
