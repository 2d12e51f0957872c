#pragma once

#include <adwaita.h>

#include "core/workbench/lw-options.h"

#define LW_TYPE_APPLICATION (lw_application_get_type ())
G_DECLARE_FINAL_TYPE (LwApplication, lw_application, LW, APPLICATION, AdwApplication)

int lw_application_run (const LwOptions *options, GSettings *settings);
