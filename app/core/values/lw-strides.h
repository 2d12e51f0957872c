#pragma once

#include <glib.h>

/* Where the elements of a tensor lie, counted in elements from its pointer. */

#define LW_MAX_MODES 16

/* An axis has one mode, or in CuTe several, of which the first changes fastest. */
typedef struct
{
  guint axis;
  guint64 extent;
  gint64 stride;
} LwMode;

/* As CuTe's: so many @bits of an offset, above its @base bits, are flipped by those @shift higher.
 */
typedef struct
{
  int bits;
  int base;
  int shift;
} LwSwizzle;

typedef struct
{
  guint rank;
  guint n_modes;
  LwMode modes[LW_MAX_MODES];
  gint64 origin; /* added before the swizzle */
  LwSwizzle swizzle;
  gint64 bias; /* added after it */
} LwStrides;

/* Adds a mode to the last axis, or to a new one. */
gboolean lw_strides_add (LwStrides *self, LwMode mode, GError **error);
/* Gives the modes the strides that leave no gaps. */
void lw_strides_pack (LwStrides *self, gboolean is_column_major);
gboolean lw_swizzle_is_valid (LwSwizzle self);
guint64 lw_strides_get_extent (const LwStrides *self, guint axis);
/* The number of elements, or G_MAXUINT64 if that overflows. */
guint64 lw_strides_count (const LwStrides *self);
/* @indexes has one for each axis. */
gint64 lw_strides_locate (const LwStrides *self, const guint64 *indexes);
/* Its two halves: the sum of the indexes times their strides, and what becomes of that. */
guint64 lw_strides_add_up (const LwStrides *self, const guint64 *indexes);
gint64 lw_strides_finish (const LwStrides *self, guint64 sum);
/* Leaves out an @axis, which stays at @index. */
void lw_strides_fix (LwStrides *self, guint axis, guint64 index);
gboolean lw_strides_equal (const LwStrides *a, const LwStrides *b);
/* The @indexes of the element with this @number, where the last axis changes fastest, or with
 * @is_column_major the first. The tensor is not empty. */
void lw_strides_unravel (const LwStrides *self,
                         guint64 number,
                         gboolean is_column_major,
                         guint64 *indexes);
/* "4, 3". */
char *lw_strides_print_indexes (const LwStrides *self, const guint64 *indexes);
char *lw_strides_print_shape (const LwStrides *self);
