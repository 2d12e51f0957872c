#pragma once

#include "core/inferior/lw-model.h"
#include "core/run/lw-breakpoints.h"

/* The model of the Breakpoints dock. */
#define LW_TYPE_BREAKPOINTS_MODEL (lw_breakpoints_model_get_type ())
G_DECLARE_FINAL_TYPE (LwBreakpointsModel, lw_breakpoints_model, LW, BREAKPOINTS_MODEL, LwModel)

LwBreakpointsModel *lw_breakpoints_model_new (LwInferior *inferior, LwBreakpoints *breakpoints);
