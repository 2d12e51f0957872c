#pragma once

#include "core/array/lw-array.h"
#include "core/base/lw-error.h"

/* NumPy's .npy files, versions 1 to 3. */

#define LW_NPY_MAX_DIMENSIONS 64
#define LW_NPY_MAX_HEADER 65535

typedef struct
{
  LwArray *array; /* its elements in C order, as one row */
  guint n_dimensions;
  guint dimensions[LW_NPY_MAX_DIMENSIONS];
} LwNpy;

void lw_npy_clear (LwNpy *self);
gboolean lw_npy_parse (LwNpy *self, const guint8 *data, gsize size, GError **error);
/* It blocks. */
gboolean lw_npy_load (LwNpy *self, const char *path, GError **error);
/* Whether the file can be the reference for @array. */
gboolean lw_npy_check_match (const LwNpy *self, const LwArray *array, GError **error);
/* NumPy has no bfloat16 and no fp8, and a float holds each of those exactly. */
LwNumberType lw_npy_get_stored_type (LwNumberType type);
/* A new string. The elements that follow it must have the array's stored type. */
GString *lw_npy_make_header (const LwArray *array);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwNpy, lw_npy_clear)
