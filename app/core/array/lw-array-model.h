#pragma once

#include "core/array/lw-array-layout.h"
#include "core/array/lw-array-owners.h"
#include "core/array/lw-array-statistics.h"
#include "core/inferior/lw-model.h"
#include "core/memory-view/lw-cell-format.h"

/* As in numpy.isclose(). */
#define LW_DEFAULT_TOLERANCE ((LwTolerance){ 1e-8, 1e-5 })

/* An array of the program, read whole at each stop, and compared with itself at the stop before
 * and with a reference: a file, or another array.
 *
 * Properties, all read-only, and notified whenever they are set:
 *   expression, shape, slice, page, series, selected */
#define LW_TYPE_ARRAY_MODEL (lw_array_model_get_type ())
G_DECLARE_FINAL_TYPE (LwArrayModel, lw_array_model, LW, ARRAY_MODEL, LwModel)

/* Each ends with NULL. The last goes by LwArraySearch. */
extern const char *const lw_array_page_names[];
extern const char *const lw_array_series_names[];
extern const char *const lw_array_search_names[];

/* lw-array-model.c */

/* @thread is NULL for the focus. With @prefers_own_shape, an array drops the shape that was set. */
void lw_array_model_set_expression (LwArrayModel *self,
                                    const char *expression,
                                    const LwFocus *thread,
                                    gboolean prefers_own_shape);
const char *lw_array_model_get_expression (LwArrayModel *self);
void lw_array_model_set_shape (LwArrayModel *self, const char *shape);
const char *lw_array_model_get_shape (LwArrayModel *self);
/* Which dimensions are shown, and where the others stand: "3, :, :". A new expression drops it. */
void lw_array_model_set_slice (LwArrayModel *self, const char *slice);
const char *lw_array_model_get_slice (LwArrayModel *self);
/* NULL goes back to the type of the elements. */
void lw_array_model_choose_format (LwArrayModel *self, const LwCellFormat *format);
/* That of what is shown; NULL if none is known. */
const LwCellFormat *lw_array_model_get_format (LwArrayModel *self);
/* A .npy file, which is read again at each stop; NULL for none. */
void lw_array_model_set_reference (LwArrayModel *self, const char *path);
const char *lw_array_model_get_reference (LwArrayModel *self);
/* Takes the place of a file, and a file takes its place. */
void lw_array_model_set_reference_expression (LwArrayModel *self, const char *expression);
const char *lw_array_model_get_reference_expression (LwArrayModel *self);
/* An expression for a thread's part of the array, whose owners are then found; NULL for none. */
void lw_array_model_set_partition (LwArrayModel *self, const char *expression);
const char *lw_array_model_get_partition (LwArrayModel *self);
void lw_array_model_set_tolerance (LwArrayModel *self, LwTolerance tolerance);
LwTolerance lw_array_model_get_tolerance (LwArrayModel *self);

/* Its space is LW_SPACE_NONE if the expression has no address. The shape is valid only while there
 * are statistics. */
const LwArrayLayout *lw_array_model_get_layout (LwArrayModel *self);
/* NULL while there is nothing to show. It lasts until the next "changed". */
const LwArrayStatistics *lw_array_model_get_statistics (LwArrayModel *self);
/* Why the reference was not compared with, or NULL. */
const char *lw_array_model_get_reference_problem (LwArrayModel *self);
/* NULL unless a partition has been found in the array that is shown. It lasts as the statistics do.
 */
const LwArrayOwners *lw_array_model_get_owners (LwArrayModel *self);
/* Why it has not, or NULL. */
const char *lw_array_model_get_partition_problem (LwArrayModel *self);
/* Borrowed. Fails unless an array of the current stop is shown. */
LwArray *lw_array_model_get_array (LwArrayModel *self, GError **error);

gboolean lw_tolerance_parse_part (const char *text, double *part, GError **error);

/* lw-array-selection.c */
const char *lw_array_model_get_page (LwArrayModel *self);
gboolean lw_array_model_set_page (LwArrayModel *self, const char *name, GError **error);
/* What the plot shows: "all", or the "row" or "column" of the selected element. */
const char *lw_array_model_get_series (LwArrayModel *self);
gboolean lw_array_model_set_series (LwArrayModel *self, const char *name, GError **error);
LwSeries lw_array_model_get_plotted (LwArrayModel *self);
/* LW_NO_INDEX if none is. The selection stays for as long as the shape and the format do. */
guint lw_array_model_get_selected (LwArrayModel *self);
void lw_array_model_select (LwArrayModel *self, guint index);
gboolean lw_array_model_is_at (LwArrayModel *self, LwArraySearch search);
/* Selects the first that the search of this @name finds; or the next, if one is selected. */
gboolean lw_array_model_find (LwArrayModel *self, const char *name, GError **error);
