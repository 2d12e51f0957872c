#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_DIAGNOSIS_PANEL (lw_diagnosis_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwDiagnosisPanel, lw_diagnosis_panel, LW, DIAGNOSIS_PANEL, LwPanel)
