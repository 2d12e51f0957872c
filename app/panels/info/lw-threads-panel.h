#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_THREADS_PANEL (lw_threads_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwThreadsPanel, lw_threads_panel, LW, THREADS_PANEL, LwPanel)
