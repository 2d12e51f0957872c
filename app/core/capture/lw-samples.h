#pragma once

#include "core/capture/lw-python-stack.h"

/* What one thread has been seen to hold, over all its samples. */
typedef struct _LwSamples LwSamples;

/* The arguments of a system call that sleeps. */
typedef struct
{
  guint64 arguments[4];
} LwSleep;

LwSamples *lw_samples_new (void);
void lw_samples_free (LwSamples *self);

/* Each takes a sample, and returns whether the thread has moved on. */

gboolean lw_samples_add_busy (LwSamples *self,
                              const LwStoppedThread *thread,
                              const LwInterpreter *interpreter);
gboolean lw_samples_add_sleeping (LwSamples *self,
                                  const LwStoppedThread *thread,
                                  const LwSleep *sleep,
                                  const LwInterpreter *interpreter);
