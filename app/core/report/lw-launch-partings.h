#pragma once

#include "core/ranks/lw-rank-groups.h"
#include "core/recording/lw-recording.h"

/* Where the recorded launches of some processes stop being the same. */

/* Enough of a launch to compare it. */
typedef struct
{
  guint64 number;
  guint32 kernel; /* these two are hashes */
  guint32 sizes;
} LwLaunchMark;

/* What some of the processes did there. */
typedef struct
{
  GPtrArray *ranks;
  gboolean has_launched; /* else their records end before it, and the rest is empty */
  char *kernel;          /* NULL for a graph */
  guint64 n_kernels;
  LwDim3 grid;
  LwDim3 block;
  GPtrArray *frames;  /* where the first of them launched it */
  const LwFrame *own; /* the one of those to name; may be NULL */
} LwLaunchBranch;

typedef struct
{
  guint64 number;
  gboolean is_oldest;   /* the records have dropped those before, which may have differed too */
  gboolean is_of_sizes; /* the kernel is the same */
  GArray *branches;     /* of LwLaunchBranch, the smallest first */
} LwLaunchParting;

/* Its LwLaunchMarks. Any thread may call it. */
GBytes *lw_recording_mark_launches (LwRecording *self);
/* A new array of the first few LwLaunchPartings among dumped @ranks. Each is among those that have
 * been the most so far. May wait, so only a fiber may call it. */
GArray *lw_launch_partings_find (const GPtrArray *ranks, LwSourceMap *source_map);
/* "the launches part at launch 4: rank 1 launched rescale from a.cu:92; the others…" */
char *lw_launch_parting_describe (const LwLaunchParting *self);
/* Adds the member "partings" to an open object. */
void lw_json_add_launch_partings (JsonBuilder *builder, const GArray *partings);
