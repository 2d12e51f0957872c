#pragma once

#include "core/gdb/lw-gdb-stack.h"
#include "core/source/lw-source-map.h"

/* An inlined call is a frame of its own. */
typedef struct
{
  LwFrame frame; /* its function has no parameter list */
  gboolean is_python;
} LwHostFrame;

/* A call stack that the recorder took. Equal ones are usually the same. */
typedef struct
{
  GPtrArray *frames; /* of LwHostFrame; NULL until lw_recording_get_frames() */

  /*< private >*/
  const void *entry;
  guint n_objects; /* that had been recorded by then */
} LwHostStack;

LwHostFrame *lw_host_frame_copy (const LwHostFrame *self);
void lw_host_frame_free (LwHostFrame *self);

/* Removes the frames of CUDA's runtime and of nvcc's stubs, and those below main(). */
void lw_host_frames_trim (GPtrArray *frames);
/* The innermost in the user's source; else Python's innermost; else the innermost. NULL if empty.
 */
const LwHostFrame *lw_host_frames_find_own (const GPtrArray *frames, LwSourceMap *source_map);

/* "_Z5scalePfi" gives "scale(float*, int)". Any other name stays as it is. */
char *lw_symbol_demangle (const char *symbol);
