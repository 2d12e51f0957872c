#pragma once

#include "core/project/lw-project.h"

#define LW_TEMPLATE_SOURCE "main.cu"

/* Whether a project can be made there without touching anything. */
gboolean lw_template_check (const char *folder, GError **error);
/* @folder is absolute, and new or empty. */
gboolean lw_template_write (const char *folder, LwLog *log, GError **error);
