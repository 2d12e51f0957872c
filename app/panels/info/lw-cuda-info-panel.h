#pragma once

#include "core/info/lw-cuda-info.h"
#include "panels/base/lw-panel.h"

#define LW_TYPE_CUDA_INFO_PANEL (lw_cuda_info_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwCudaInfoPanel, lw_cuda_info_panel, LW, CUDA_INFO_PANEL, LwPanel)

LwCudaInfo *lw_cuda_info_panel_get_info (LwCudaInfoPanel *self);
GArray *lw_cuda_info_panel_get_bookmarks (LwCudaInfoPanel *self);
