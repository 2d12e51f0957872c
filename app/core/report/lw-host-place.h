#pragma once

#include "core/capture/lw-evidence.h"

/* Where a captured process is on the host. That is the user's own part of one thread's stack, and
 * the function that this has called: below that, a process that waits is somewhere else each time.
 * It is Python's stack, if there is one. */
typedef struct
{
  GPtrArray *frames; /* of LwFrame, from the innermost of the user's own outwards; never empty */
  char *callee;      /* NULL if there is none, or it has no name */
  char *key;         /* the same for processes that agree */
} LwHostPlace;

/* The thread that brought about the end, else the main one; NULL if there is none. */
const LwCapturedThread *lw_captured_process_choose_thread (const LwCapturedProcess *self);
/* NULL if the thread has no frames. */
LwHostPlace *lw_host_place_new (const LwCapturedThread *thread, LwSourceMap *source_map);
void lw_host_place_free (LwHostPlace *self);

#define lw_host_place_get_frame(self, index)                                                       \
  ((const LwFrame *) g_ptr_array_index ((self)->frames, index))
