#pragma once

#include "core/array/lw-array-model.h"

/* What the Array dock says about its model, to people and to scripts. */

/* An element of the model's array, or of its previous or reference one, in the dock's format. */
char *lw_array_print_cell (LwArrayModel *model, const LwArray *array, guint index);
/* NULL if there is no such element. */
char *lw_array_describe_element (LwArrayModel *model, guint index);
/* This and the next need a model that has statistics. */
char *lw_array_describe_statistics (LwArrayModel *model);
/* The result of the comparison, or why there is none. */
char *lw_array_describe_comparison (LwArrayModel *model);
char *lw_array_print_mean (const LwArrayStatistics *statistics);
char *lw_array_print_deviation (const LwArrayStatistics *statistics);
guint lw_array_count_infinite (const LwArrayStatistics *statistics);
/* How much of the array the partition is, or why that is not known; NULL if nothing was tried. */
char *lw_array_describe_owners (LwArrayModel *model);
