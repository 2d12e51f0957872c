#pragma once

#include "core/inferior/lw-model.h"
#include "core/warp/lw-lane-look.h"

/* A line on which lanes of the focus warp are, or from which they have called into another file. */
typedef struct
{
  int line;
  guint32 lanes;
  const char
      *callee; /* interned; the function that they are in, unless some are on the line itself */
  guint64 n_threads; /* of the whole kernel, on the line itself; 0 until they are counted */
  guint64 n_waiting; /* of those */
  guint waits;       /* a bit for each LwWaitKind that is among them */
} LwLaneLine;

/* Where the focus warp's lanes, and the other threads of its kernel, are in one source file. */
#define LW_TYPE_LANE_LINES (lw_lane_lines_get_type ())
G_DECLARE_FINAL_TYPE (LwLaneLines, lw_lane_lines, LW, LANE_LINES, LwModel)

LwLaneLines *lw_lane_lines_new (LwInferior *inferior, const char *path);
/* That the lines were read in. There is one if there are lines. */
const LwView *lw_lane_lines_get_view (LwLaneLines *self);
/* In the order of the file; NULL past the last. */
const LwLaneLine *lw_lane_lines_get (LwLaneLines *self, guint index);
/* The same for the lines that have only threads of other warps. */
const LwLaneLine *lw_lane_lines_get_mark (LwLaneLines *self, guint index);
LwLaneLook lw_lane_lines_get_look (LwLaneLines *self, const LwLaneLine *line, guint lane);

/* That of its threads, if they all wait alike. */
LwLaneLook lw_lane_line_get_look (const LwLaneLine *line);
/* "16 in f", "16 here · grid: 96 threads" or "grid: 32 wait at the barrier". */
char *lw_lane_line_dup_label (const LwLaneLine *line);
