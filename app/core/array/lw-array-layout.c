#include "core/array/lw-array-layout.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/array/lw-shape.h"
#include "core/memory-view/lw-memory-source.h"
#include "core/memory/lw-memory.h"

/* What the expression stands for. */
typedef struct
{
  LwPlace place;
  guint64 length;    /* of an array; 0 for a pointer */
  guint64 unit_size; /* of what it holds that many of */
  LwStrides strides; /* of a tensor, or of an array of arrays; its rank is 0 for any other */
  gboolean is_tensor;
} Subject;

/* From a type such as "float [2][3][4]". */
static void
read_dimensions (const char *type, LwStrides *strides)
{
  g_autofree char *element = lw_type_dup_element (type);
  g_autofree char *bare = lw_type_unqualified (type);

  for (const char *p = bare + strlen (element); (p = strchr (p, '[')) != NULL; p++)
    lw_strides_add (strides, (LwMode){ strides->rank, g_ascii_strtoull (p + 1, NULL, 10) }, NULL);
  lw_strides_pack (strides, FALSE);
}

static gboolean
find_tensor (const LwScope *scope, const LwValue *value, Subject *subject, GError **error)
{
  g_autofree char *data = g_strdup_printf ("(%s).data()", value->source);

  subject->length = lw_strides_count (&subject->strides);
  if (subject->length == 0)
    return lw_fail (error, LW_ERROR_NO_VALUE, _ ("It currently has no elements."));
  if (!lw_evaluate_place (scope, data, &subject->place, error))
    return FALSE;
  subject->unit_size = subject->place.size;
  return TRUE;
}

static gboolean
find_subject (const LwScope *scope, const char *expression, Subject *subject, GError **error)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, expression);
  g_autoptr (GError) failure = NULL;
  g_autofree char *inner = NULL;
  g_autofree char *first = NULL;
  LwPlace unit;

  subject->is_tensor = lw_value_find_strides (scope, value, &subject->strides, &failure);
  if (failure != NULL)
    return lw_fail (error, LW_ERROR_FAILED, "%s", failure->message);
  if (subject->is_tensor)
    return find_tensor (scope, value, subject, error);

  if ((inner = lw_memory_unwrap (scope, value)) != NULL)
    return find_subject (scope, inner, subject, error);
  if (value->has_view && value->view_is_paged && !value->holds_value)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The elements of this container are not an array."));
  if (!lw_memory_find_place (scope, expression, &subject->place, error))
    return FALSE;

  if (value->is_slice && value->length == 0)
    return lw_fail (error, LW_ERROR_NO_VALUE, _ ("It currently has no elements."));
  if (value->kind != LW_VALUE_ARRAY || value->length == 0)
    return TRUE;

  first = g_strdup_printf ("&(%s)[0]", value->source);
  if (lw_evaluate_place (scope, first, &unit, NULL))
    {
      subject->length = value->length;
      subject->unit_size = unit.size;
      read_dimensions (value->type, &subject->strides);
    }
  return lw_job_check (scope->job, error);
}

static gboolean
evaluate_count (
    const LwScope *scope, const char *text, guint lowest, guint64 *count, GError **error)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, text);

  if (value->error != NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("“%s” in the shape: %s"), text,
                    value->error->message);
  if (value->kind != LW_VALUE_NUMBER || lw_number_type_is_float (value->number) ||
      value->real < lowest)
    return lw_fail (error, LW_ERROR_FAILED,
                    lowest > 0
                        ? _ ("“%s” in the shape is %s, which is not a whole number above zero.")
                        : _ ("“%s” is %s, which is not an index."),
                    text, value->text);
  *count = MIN (value->bits, G_MAXINT64);
  return TRUE;
}

/* A stride for each dimension, or one for the rows. They are in @unit, and become bytes. */
static gboolean
evaluate_strides (
    const LwScope *scope, const LwShape *shape, guint unit, LwStrides *strides, GError **error)
{
  guint count = shape->strides->len;
  gboolean has_step = FALSE;
  guint64 stride = 0;

  for (guint i = 0; i < count; i++)
    {
      if (!evaluate_count (scope, g_ptr_array_index (shape->strides, i), 1, &stride, error))
        return FALSE;
      stride = MIN (stride, LW_ARRAY_MAX_SPAN) * (shape->is_in_bytes ? 1 : unit);
      strides->modes[i].stride = (gint64) stride;
      has_step |= stride == unit;
    }
  if (count == strides->rank)
    return has_step || lw_fail (error, LW_ERROR_FAILED,
                                _ ("No stride is one element. If the strides are in bytes, as in "
                                   "NumPy, add “bytes”."));

  for (guint i = strides->rank, fastest = i - 1; i-- > 0;)
    {
      const LwMode *inner = &strides->modes[MIN (i + 1, fastest)];
      double packed = i == fastest ? unit : (double) inner->stride * (double) inner->extent;

      if (count > 0 && i + 1 == fastest && (double) stride < packed)
        return lw_fail (error, LW_ERROR_FAILED,
                        _ ("The stride is %.0f bytes, which is less than the %.0f bytes of a row."),
                        (double) stride, packed);
      strides->modes[i].stride = count > 0 && i + 1 == fastest
                                     ? (gint64) stride
                                     : (gint64) MIN (packed, (double) LW_ARRAY_MAX_SPAN);
    }
  return TRUE;
}

static gboolean
evaluate_shape (LwArrayLayout *self, const LwScope *scope, const char *text, GError **error)
{
  g_auto (LwShape) shape = { 0 };

  if (!lw_shape_parse (&shape, text, error))
    return FALSE;

  for (guint axis = 0; axis < shape.extents->len; axis++)
    {
      guint64 extent = 0;

      if (!evaluate_count (scope, g_ptr_array_index (shape.extents, axis), 1, &extent, error) ||
          !lw_strides_add (&self->whole, (LwMode){ axis, extent }, error))
        return FALSE;
    }

  self->step = 1;
  return evaluate_strides (scope, &shape, self->components * lw_number_type_get_size (self->type),
                           &self->whole, error);
}

/* Unless it is to be sliced, the first dimension of a plain array makes the rows, and the others
 * the columns. */
static void
take_own_shape (LwArrayLayout *self, const Subject *subject, gboolean is_sliced)
{
  guint size = lw_number_type_get_size (self->type);
  guint64 per_unit = subject->unit_size / size;
  guint64 total = subject->length * subject->unit_size / size;
  gboolean is_flat = subject->unit_size == lw_number_type_get_size (subject->place.element);

  if (subject->is_tensor || (is_sliced && subject->strides.rank > 0))
    {
      self->whole = subject->strides;
      self->step = subject->length * subject->unit_size / MAX (lw_strides_count (&self->whole), 1);
      self->components = (guint) MAX (self->step / size, 1);
      return;
    }

  if (per_unit > 1 && subject->unit_size % size == 0 && !is_flat)
    {
      lw_strides_add (&self->whole, (LwMode){ 0, subject->length }, NULL);
      total = per_unit;
    }
  lw_strides_add (&self->whole, (LwMode){ self->whole.rank, MAX (total, 1) }, NULL);
  lw_strides_pack (&self->whole, FALSE);
  self->step = size;
  self->components = 1;
}

/* A pointer without a shape stands for what is left of its allocation. */
static gboolean
take_rest (LwArrayLayout *self, GError **error)
{
  guint size = self->components * lw_number_type_get_size (self->type);
  guint64 left = lw_allocation_place_get_rest (&self->allocation, self->address.offset) / size;
  guint64 shown = MIN (left, LW_ARRAY_MAX_ELEMENTS / self->components);

  if (self->allocation.is_freed)
    return lw_fail (error, LW_ERROR_NO_VALUE, _ ("It points into %s, which has been freed."),
                    self->allocation.name);
  if (self->allocation.size == 0 || left == 0)
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("The number of elements behind a pointer is unknown. Type a shape above: "
                       "“n”, “rows, cols” or “rows, cols, stride”."));

  lw_strides_add (&self->whole, (LwMode){ 0, shown }, NULL);
  lw_strides_pack (&self->whole, FALSE);
  self->step = size;
  self->n_omitted = (left - shown) * self->components;
  return TRUE;
}

static gboolean
takes_after (const LwArrayLayout *like, const Subject *subject, guint size)
{
  return like != NULL &&
         (subject->length == 0 || (subject->strides.rank <= 1 && !subject->is_tensor &&
                                   subject->length * subject->unit_size / size ==
                                       lw_strides_count (&like->whole) * like->components));
}

static void
take_after (LwArrayLayout *self, const LwArrayLayout *like)
{
  for (guint axis = 0; axis < like->whole.rank; axis++)
    lw_strides_add (&self->whole, (LwMode){ axis, lw_strides_get_extent (&like->whole, axis) },
                    NULL);
  lw_strides_pack (&self->whole, FALSE);
  self->components = like->components;
  self->step = (guint64) self->components * lw_number_type_get_size (self->type);
}

static gboolean
apply_slice (LwStrides *strides, const LwScope *scope, const char *text, GError **error)
{
  g_auto (GStrv) parts = lw_slice_split (text);

  if (g_strv_length (parts) != strides->rank)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The slice needs an index or a “:” for each dimension, as in “0, :, :”. The "
                       "number of dimensions is %u."),
                    strides->rank);

  for (guint axis = strides->rank; axis-- > 0;)
    {
      guint64 extent = lw_strides_get_extent (strides, axis);
      guint64 index = 0;

      if (g_str_equal (g_strstrip (parts[axis]), ":"))
        continue;
      if (!evaluate_count (scope, parts[axis], 0, &index, error))
        return FALSE;
      if (index >= extent)
        return lw_fail (error, LW_ERROR_FAILED, _ ("The index %lld is outside a length of %llu."),
                        (long long) index, (unsigned long long) extent);
      lw_strides_fix (strides, axis, index);
    }
  return TRUE;
}

/* 0 unless the numbers of a row follow each other, and the rows do so at one distance. */
static guint64
find_pitch (const LwArrayLayout *self)
{
  const LwStrides *strides = &self->strides;
  gint64 row_size = (gint64) self->n_columns * lw_number_type_get_size (self->type);
  gint64 expected = (gint64) self->components * lw_number_type_get_size (self->type);
  gint64 pitch = 0;

  if (strides->n_modes != strides->rank || strides->swizzle.bits > 0)
    return 0;

  for (guint i = strides->rank; i-- > 0;)
    {
      gint64 stride = strides->modes[i].stride * (gint64) self->step;

      if (strides->modes[i].extent == 1)
        continue;
      if (i + 1 < strides->rank && pitch == 0)
        expected = pitch = MAX (stride, row_size);
      if (stride != expected)
        return 0;
      expected *= (gint64) strides->modes[i].extent;
    }
  return (guint64) (pitch > 0 ? pitch : row_size);
}

/* Counts are doubles until they have been checked against the limits, so they cannot overflow. */
static gboolean
measure (LwArrayLayout *self, double *span, GError **error)
{
  LwStrides *strides = &self->strides;
  double count = self->components;

  /* One dimension of vectors makes a row of each. */
  if (strides->rank == 0 || (strides->rank == 1 && self->components > 1))
    lw_strides_add (strides, (LwMode){ strides->rank, 1 }, NULL);

  *span = (double) self->components * lw_number_type_get_size (self->type);
  for (guint i = 0; i < strides->n_modes; i++)
    {
      const LwMode *mode = &strides->modes[i];

      count *= (double) mode->extent;
      *span += (double) (mode->extent - 1) * fabs ((double) mode->stride) * (double) self->step;
    }

  if (count > LW_ARRAY_MAX_ELEMENTS)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The array has %.0f elements, and the limit is %u (4096 × 4096). Enter a "
                       "smaller shape to see part of it."),
                    count, LW_ARRAY_MAX_ELEMENTS);
  if (*span > (double) LW_ARRAY_MAX_SPAN)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("With these strides the array spans more than the limit of 1 TiB."));

  self->n_columns = (guint) lw_strides_get_extent (strides, strides->rank - 1) * self->components;
  self->n_rows = (guint) count / self->n_columns;
  self->pitch = find_pitch (self);
  return TRUE;
}

gboolean
lw_array_layout_find (LwArrayLayout *self,
                      const LwScope *scope,
                      const LwArrayRequest *request,
                      GError **error)
{
  Subject subject = { 0 };
  gboolean is_sliced;
  double span;
  guint size;

  *self = (LwArrayLayout){ .thread = scope->context.focus, .type = request->type };
  if (!find_subject (scope, request->expression, &subject, error))
    return FALSE;

  self->address = subject.place.address;
  self->has_own_shape = subject.length > 0;
  lw_allocation_find (scope, self->address, &self->allocation);
  if (self->type == LW_NUMBER_NONE)
    self->type = subject.place.element;
  if (self->type == LW_NUMBER_NONE)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The number format cannot be determined from the type. Choose a format above."));

  size = lw_number_type_get_size (self->type);
  self->components =
      size == lw_number_type_get_size (subject.place.element) ? subject.place.components : 1;
  if (takes_after (request->like, &subject, size))
    take_after (self, request->like);
  else if (self->has_own_shape && (*request->shape == '\0' || request->prefers_own_shape))
    take_own_shape (self, &subject, *request->slice != '\0');
  else if (*request->shape == '\0' ? !take_rest (self, error)
                                   : !evaluate_shape (self, scope, request->shape, error))
    return FALSE;

  self->strides = self->whole;
  self->n_dimensions = MAX (self->whole.rank, *request->shape == '\0' ? subject.strides.rank : 0);
  is_sliced = *request->slice != '\0' &&
              (request->like == NULL || request->like->whole.rank == self->whole.rank);
  if ((is_sliced && !apply_slice (&self->strides, scope, request->slice, error)) ||
      !measure (self, &span, error))
    return FALSE;
  self->leaves_variable = self->has_own_shape && !subject.is_tensor &&
                          span > (double) subject.length * (double) subject.unit_size;
  self->leaves_allocation =
      self->allocation.size > 0 && !subject.is_tensor &&
      span > (double) lw_allocation_place_get_rest (&self->allocation, self->address.offset);
  return TRUE;
}

guint64
lw_array_layout_get_offset (const LwArrayLayout *self, guint index)
{
  guint64 indexes[LW_MAX_MODES];

  lw_strides_unravel (&self->strides, index / self->components, FALSE, indexes);
  return self->address.offset + (guint64) lw_strides_locate (&self->strides, indexes) * self->step +
         (guint64) (index % self->components) * lw_number_type_get_size (self->type);
}

gboolean
lw_array_layout_equal (const LwArrayLayout *a, const LwArrayLayout *b)
{
  return a->address.space == b->address.space && a->address.offset == b->address.offset &&
         lw_memory_is_same (a->address.space, &a->thread, &b->thread) && a->type == b->type &&
         a->step == b->step && a->components == b->components &&
         lw_strides_equal (&a->strides, &b->strides);
}
