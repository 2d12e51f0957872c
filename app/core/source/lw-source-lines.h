#pragma once

#include "core/source/lw-source-map.h"

char *lw_source_read (LwSourceMap *map, const char *file);
char *lw_source_read_lines (LwSourceMap *map, const char *file, int first, int count);
