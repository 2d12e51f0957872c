#pragma once

#include "core/project/lw-project.h"

#define LW_TEMPLATE_SOURCE "main.cu"

gboolean lw_template_check (const char *folder, GError **error);
gboolean lw_template_write (const char *folder, LwLog *log, GError **error);
