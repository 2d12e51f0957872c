#pragma once

#include "core/array/lw-array-export.h"
#include "core/workbench/lw-workbench.h"

/* Starts to write what the Array dock shows. What goes wrong is a "problem". */
void lw_workbench_export_array (LwWorkbench *self, const char *path, LwExportFormat format);
