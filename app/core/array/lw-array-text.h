#pragma once

#include "core/array/lw-array-model.h"

/* What the Array dock says about its model, to people and to scripts. */

char *lw_array_print_cell (LwArrayModel *model, const LwArray *array, guint index);
char *lw_array_describe_element (LwArrayModel *model, guint index);
char *lw_array_describe_statistics (LwArrayModel *model);
char *lw_array_describe_comparison (LwArrayModel *model);
char *lw_array_print_mean (const LwArrayStatistics *statistics);
char *lw_array_print_deviation (const LwArrayStatistics *statistics);
guint lw_array_count_infinite (const LwArrayStatistics *statistics);
