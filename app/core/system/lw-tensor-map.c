/* The layout is the one that driver 13.0 writes for sm_90. */

#include "core/system/lw-tensor-map.h"

#include <string.h>

#define MAX_BOX_SIZE 0x40000

typedef struct
{
  guint64 base;
  guint32 format;
  guint32 strides[4];    /* in units of 16 bytes */
  guint32 stride_highs;  /* 4 more bits for each */
  guint32 last_index[5]; /* of each dimension */
  guint8 skips[3];       /* the steps between elements, less 1, in 3 bits each */
  guint8 last_in_box[5];
  guint32 unused;
  guint32 box_size;
} Encoding;

#define FORMAT_IS_IM2COL(format) ((format) &0x1)
#define FORMAT_RANK(format) (((format) >> 4 & 0x7) + 1)
#define FORMAT_TYPE(format) ((format) >> 7 & 0xf)
#define FORMAT_INTERLEAVE(format) ((format) >> 11 & 0x3)

gboolean
lw_tensor_map_parse (LwTensorMap *self, const guint8 bytes[LW_TENSOR_MAP_SIZE])
{
  static const guint8 element_sizes[16] = { 1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2 };
  Encoding map;
  guint64 box_size;

  memcpy (&map, bytes, sizeof map);
  *self = (LwTensorMap){ map.base, FORMAT_RANK (map.format), .box_size = map.box_size };
  if (self->rank > LW_MAX_TENSOR_RANK || FORMAT_IS_IM2COL (map.format) ||
      FORMAT_INTERLEAVE (map.format) || (map.skips[0] | map.skips[1]) != 0)
    return FALSE;

  box_size = self->strides[0] = element_sizes[FORMAT_TYPE (map.format)];
  for (guint i = 0; i < self->rank; i++)
    {
      self->sizes[i] = (guint64) map.last_index[i] + 1;
      self->box[i] = map.last_in_box[i] + 1U;
      box_size *= self->box[i];
      if (i > 0)
        self->strides[i] =
            ((guint64) (map.stride_highs >> 4 * (i - 1) & 0xf) << 32 | map.strides[i - 1]) * 16;
    }
  return box_size == map.box_size && box_size > 0 && box_size <= MAX_BOX_SIZE;
}

guint
lw_tensor_map_count_rows (const LwTensorMap *self)
{
  return self->box_size / (guint) self->strides[0] / self->box[0];
}

gboolean
lw_tensor_map_get_row (
    const LwTensorMap *self, const gint32 *coordinates, guint row, guint64 *address, guint *size)
{
  gint64 first = MAX (coordinates[0], 0);
  gint64 end = MIN ((gint64) coordinates[0] + self->box[0], (gint64) self->sizes[0]);

  *address = self->base + (guint64) first * self->strides[0];
  *size = (guint) ((guint64) (end - first) * self->strides[0]);
  for (guint i = 1; i < self->rank; row /= self->box[i++])
    {
      guint64 index = (guint64) ((gint64) coordinates[i] + row % self->box[i]);

      if (index >= self->sizes[i])
        return FALSE;
      *address += index * self->strides[i];
    }
  return first < end;
}
