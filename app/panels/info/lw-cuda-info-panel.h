#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_CUDA_INFO_PANEL (lw_cuda_info_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwCudaInfoPanel, lw_cuda_info_panel, LW, CUDA_INFO_PANEL, LwPanel)
