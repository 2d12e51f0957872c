#include "core/values/lw-strides.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"

/* No address has more. */
#define MAX_SWIZZLED_BITS 48

gboolean
lw_strides_add (LwStrides *self, LwMode mode, GError **error)
{
  if (self->n_modes == LW_MAX_MODES)
    return lw_fail (error, LW_ERROR_FAILED, _ ("A shape can have at most %d dimensions."),
                    LW_MAX_MODES);

  self->modes[self->n_modes++] = mode;
  self->rank = mode.axis + 1;
  return TRUE;
}

void
lw_strides_pack (LwStrides *self, gboolean is_column_major)
{
  guint64 stride = 1;

  for (guint i = 0; i < self->n_modes; i++)
    {
      LwMode *mode = &self->modes[is_column_major ? i : self->n_modes - 1 - i];

      mode->stride = (gint64) stride;
      stride *= mode->extent;
    }
}

gboolean
lw_swizzle_is_valid (LwSwizzle self)
{
  gint64 distance = ABS ((gint64) self.shift);

  return self.bits >= 0 && self.base >= 0 && distance + self.bits + self.base <= MAX_SWIZZLED_BITS;
}

/* Of the modes of one @axis, or of all if that is the rank. */
static guint64
multiply_extents (const LwStrides *self, guint axis)
{
  guint64 product = 1;

  for (guint i = 0; i < self->n_modes; i++)
    if ((self->modes[i].axis == axis || axis == self->rank) &&
        !g_uint64_checked_mul (&product, product, self->modes[i].extent))
      product = G_MAXUINT64;
  return product;
}

guint64
lw_strides_get_extent (const LwStrides *self, guint axis)
{
  return multiply_extents (self, axis);
}

guint64
lw_strides_count (const LwStrides *self)
{
  return multiply_extents (self, self->rank);
}

guint64
lw_strides_add_up (const LwStrides *self, const guint64 *indexes)
{
  guint64 offset = 0;
  guint64 rest = 0;

  for (guint i = 0; i < self->n_modes; i++)
    {
      const LwMode *mode = &self->modes[i];

      if (i == 0 || mode[-1].axis != mode->axis)
        rest = indexes[mode->axis];
      if (rest < mode->extent)
        {
          offset += rest * (guint64) mode->stride;
          rest = 0;
        }
      else if (mode->extent > 0)
        {
          offset += rest % mode->extent * (guint64) mode->stride;
          rest /= mode->extent;
        }
    }
  return offset;
}

gint64
lw_strides_finish (const LwStrides *self, guint64 sum)
{
  LwSwizzle swizzle = self->swizzle;
  guint64 offset = sum + (guint64) self->origin;
  guint64 source = offset & ((G_GUINT64_CONSTANT (1) << swizzle.bits) - 1)
                                << (swizzle.base + MAX (swizzle.shift, 0));

  offset ^= swizzle.shift >= 0 ? source >> swizzle.shift : source << -swizzle.shift;
  return (gint64) (offset + (guint64) self->bias);
}

gint64
lw_strides_locate (const LwStrides *self, const guint64 *indexes)
{
  return lw_strides_finish (self, lw_strides_add_up (self, indexes));
}

void
lw_strides_fix (LwStrides *self, guint axis, guint64 index)
{
  guint64 indexes[LW_MAX_MODES] = { 0 };
  guint count = 0;

  indexes[axis] = index;
  self->origin = (gint64) ((guint64) self->origin + lw_strides_add_up (self, indexes));
  for (guint i = 0; i < self->n_modes; i++)
    if (self->modes[i].axis != axis)
      {
        self->modes[count] = self->modes[i];
        self->modes[count].axis -= self->modes[count].axis > axis;
        count++;
      }
  self->n_modes = count;
  self->rank--;
}

gboolean
lw_strides_equal (const LwStrides *a, const LwStrides *b)
{
  gboolean are_equal = a->n_modes == b->n_modes && a->origin == b->origin && a->bias == b->bias &&
                       a->swizzle.bits == b->swizzle.bits && a->swizzle.base == b->swizzle.base &&
                       a->swizzle.shift == b->swizzle.shift;

  for (guint i = 0; are_equal && i < a->n_modes; i++)
    are_equal = a->modes[i].axis == b->modes[i].axis && a->modes[i].extent == b->modes[i].extent &&
                a->modes[i].stride == b->modes[i].stride;
  return are_equal;
}

void
lw_strides_unravel (const LwStrides *self,
                    guint64 number,
                    gboolean is_column_major,
                    guint64 *indexes)
{
  for (guint i = 0; i < self->rank; i++)
    {
      guint axis = is_column_major ? i : self->rank - 1 - i;
      guint64 extent = MAX (lw_strides_get_extent (self, axis), 1);

      indexes[axis] = number % extent;
      number /= extent;
    }
}

char *
lw_strides_print_indexes (const LwStrides *self, const guint64 *indexes)
{
  GString *text = g_string_new (NULL);

  for (guint axis = 0; axis < self->rank; axis++)
    g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, axis > 0 ? ", " : "", indexes[axis]);
  return g_string_free (text, FALSE);
}

char *
lw_strides_print_shape (const LwStrides *self)
{
  guint64 extents[LW_MAX_MODES] = { 0 };

  for (guint axis = 0; axis < self->rank; axis++)
    extents[axis] = lw_strides_get_extent (self, axis);
  return lw_strides_print_indexes (self, extents);
}
