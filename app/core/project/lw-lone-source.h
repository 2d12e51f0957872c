#pragma once

#include "core/base/lw-json.h"

/* A .cu file that is a whole program. nvcc builds it in the user's cache folder. */

gboolean lw_is_lone_source (const char *path);
gboolean lw_source_defines_main (const char *path);
/* New configurations, one for each such file directly in @folder. */
JsonArray *lw_lone_source_list (const char *folder);

char *lw_lone_source_dup_program (const char *path);
/* Commands for a shell. */
char *lw_lone_source_dup_build (const char *path);
char *lw_lone_source_dup_clean (const char *path);
