#pragma once

#include <glib.h>

/* What cuTensorMapEncodeTiled() has put in a CUtensorMap. NVIDIA does not document the layout. */

#define LW_TENSOR_MAP_SIZE 128
#define LW_MAX_TENSOR_RANK 5

typedef struct
{
  guint64 base;
  guint rank;
  guint64 sizes[LW_MAX_TENSOR_RANK];   /* in elements */
  guint64 strides[LW_MAX_TENSOR_RANK]; /* in bytes; the first is the size of an element */
  guint box[LW_MAX_TENSOR_RANK];
  guint box_size; /* in bytes */
} LwTensorMap;

/* FALSE for bytes that are not consistent, and for a map that is interleaved, skips elements or is
 * for im2col. */
gboolean lw_tensor_map_parse (LwTensorMap *self, const guint8 bytes[LW_TENSOR_MAP_SIZE]);
guint lw_tensor_map_count_rows (const LwTensorMap *self);
/* The part of a @row of the box at @coordinates that lies in the tensor. FALSE if none does. */
gboolean lw_tensor_map_get_row (
    const LwTensorMap *self, const gint32 *coordinates, guint row, guint64 *address, guint *size);
