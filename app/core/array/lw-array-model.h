#pragma once

#include "core/array/lw-array-layout.h"
#include "core/array/lw-array-statistics.h"
#include "core/inferior/lw-model.h"
#include "core/memory-view/lw-cell-format.h"

/* As in numpy.isclose(). */
#define LW_DEFAULT_TOLERANCE ((LwTolerance){ 1e-8, 1e-5 })

/* An array of the program, read whole at each stop, and compared with itself at the stop before
 * and with a reference file. */
#define LW_TYPE_ARRAY_MODEL (lw_array_model_get_type ())
G_DECLARE_FINAL_TYPE (LwArrayModel, lw_array_model, LW, ARRAY_MODEL, LwModel)

LwArrayModel *lw_array_model_new (LwInferior *inferior);
void lw_array_model_set_expression (LwArrayModel *self,
                                    const char *expression,
                                    const LwFocus *thread,
                                    gboolean prefers_own_shape);
const char *lw_array_model_get_expression (LwArrayModel *self);
void lw_array_model_set_shape (LwArrayModel *self, const char *shape);
const char *lw_array_model_get_shape (LwArrayModel *self);
void lw_array_model_choose_format (LwArrayModel *self, const LwCellFormat *format);
const LwCellFormat *lw_array_model_get_chosen_format (LwArrayModel *self);
const LwCellFormat *lw_array_model_get_format (LwArrayModel *self);
void lw_array_model_set_reference (LwArrayModel *self, const char *path);
const char *lw_array_model_get_reference (LwArrayModel *self);
void lw_array_model_set_tolerance (LwArrayModel *self, LwTolerance tolerance);
LwTolerance lw_array_model_get_tolerance (LwArrayModel *self);

const LwArrayLayout *lw_array_model_get_layout (LwArrayModel *self);
const LwArrayStatistics *lw_array_model_get_statistics (LwArrayModel *self);
const char *lw_array_model_get_reference_problem (LwArrayModel *self);

gboolean lw_tolerance_parse_part (const char *text, double *part, GError **error);
