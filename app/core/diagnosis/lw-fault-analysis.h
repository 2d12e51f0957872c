#pragma once

#include "core/inferior/lw-addin.h"

/* At each stop that is a fault on the GPU, publishes the warp and line that the hardware reports,
 * and then searches for the faulting threads. */
#define LW_TYPE_FAULT_ANALYSIS (lw_fault_analysis_get_type ())
G_DECLARE_FINAL_TYPE (LwFaultAnalysis, lw_fault_analysis, LW, FAULT_ANALYSIS, LwAddin)
