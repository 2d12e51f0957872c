#pragma once

#include "core/sass/lw-liveness.h"

/* Debug information names a variable's PTX register. Which machine register or stack word stands
 * for that, and where, is in a table of its own. */
#define LW_REGISTER_MAP_SECTION ".nv_debug_info_reg_sass"

/* A new array of the LwAllocations of the function with this linker name. It is empty if the table
 * is damaged. */
GArray *lw_register_map_read (const guint8 *table, gsize size, const char *function);
