#pragma once

#include "core/inferior/lw-model.h"

/* The table of signals, as scripts print it and projects keep it. */
#define LW_TYPE_SIGNALS_MODEL (lw_signals_model_get_type ())
G_DECLARE_FINAL_TYPE (LwSignalsModel, lw_signals_model, LW, SIGNALS_MODEL, LwModel)
