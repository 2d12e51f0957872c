#pragma once

#include "core/system/lw-gpu-types.h"
#include "core/values/lw-expression.h"

/* What the coordinates of GPU threads alone tell about a condition. It needs no debugger, so it
 * rules out a block in a microsecond, where evaluating one thread takes a few hundred. */

/* Some threads. What is NULL or 0 may be anything. */
typedef struct
{
  guint launch; /* counted from 1 */
  const LwKernel *kernel;
  const LwDim3 *block;
  const LwDim3 *thread;
} LwCoordinates;

/* FALSE if @condition is sure to hold in none of @threads. */
gboolean lw_condition_may_hold (const LwNode *condition, const LwCoordinates *threads);
/* Appends the number (guint) in each @launch(). */
void lw_condition_list_launches (const LwNode *condition, GArray *numbers);
/* Makes each @launch() a comparison with @launch, so that the condition can be evaluated. */
void lw_condition_set_launch (LwNode *condition, guint launch);
