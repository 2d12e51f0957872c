#pragma once

#include <adwaita.h>

#include "core/workbench/lw-main.h"

#define LW_TYPE_APPLICATION (lw_application_get_type ())
G_DECLARE_FINAL_TYPE (LwApplication, lw_application, LW, APPLICATION, AdwApplication)

/* An LwMainFunc. Every run is its own process. */
gboolean lw_application_run (LwWorkbench *workbench,
                             const LwOptions *options,
                             GInputStream *script,
                             int *status,
                             GError **error);
