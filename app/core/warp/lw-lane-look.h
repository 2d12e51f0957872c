#pragma once

/* How a lane is drawn in a strip. Each has its own shape as well as its own colour. */
typedef enum
{
  LW_LANE_LOOK_ABSENT,       /* exited, never launched, or elsewhere: a low, faint cell */
  LW_LANE_LOOK_ACTIVE,       /* a full green cell */
  LW_LANE_LOOK_DIVERGED,     /* a half-height grey cell */
  LW_LANE_LOOK_RECONVERGING, /* a hollow violet cell */
  LW_LANE_LOOK_BARRIER,      /* a blue cell with a gap */
  LW_LANE_LOOK_FOCUS,        /* a taller yellow cell */
  LW_LANE_LOOK_FAULT,        /* a red exclamation mark */
} LwLaneLook;
