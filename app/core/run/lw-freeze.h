#pragma once

#include "core/base/lw-focus.h"

typedef enum
{
  LW_MOVE_CONTINUE,
  LW_MOVE_STEP_OVER,
  LW_MOVE_STEP_INTO,
  LW_MOVE_STEP_OUT,
  LW_MOVE_STEP_INSTRUCTION,
} LwMove;

/* Global Freeze: which warps make progress. */
typedef enum
{
  LW_FREEZE_RESUME_ALL,
  LW_FREEZE_RESUME_BLOCK,
  LW_FREEZE_RESUME_WARP,
  LW_FREEZE_STEP_BLOCK,
  LW_FREEZE_STEP_WARP,
  LW_N_FREEZE_MODES,
} LwFreezeMode;

#define LW_FREEZE_DEFAULT LW_FREEZE_STEP_WARP

typedef enum
{
  LW_MOVERS_ALL,
  LW_MOVERS_BLOCK,
  LW_MOVERS_WARP,
} LwMovers;

/* A warp that the user has frozen or thawed, against what the mode would do. */
typedef struct
{
  int kernel;
  LwDim3 block;
  guint index;
  gboolean is_frozen;
} LwWarpChoice;

/* In an array of them, which may be NULL; NULL if there is none for that warp. */
LwWarpChoice *lw_warp_choices_find (const GArray *choices, int kernel, LwDim3 block, guint index);

/* As in scripts. */
const char *lw_freeze_mode_get_name (LwFreezeMode mode);
const char *lw_freeze_mode_get_label (LwFreezeMode mode);
gboolean lw_freeze_mode_parse (const char *name, LwFreezeMode *mode, GError **error);
LwMovers lw_freeze_mode_get_movers (LwFreezeMode mode, LwMove move);
