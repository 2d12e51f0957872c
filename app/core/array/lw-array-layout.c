#include "core/array/lw-array-layout.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/array/lw-shape.h"
#include "core/memory-view/lw-memory-source.h"
#include "core/memory/lw-memory.h"

/* Rows with gaps between them are read together, gaps and all, up to this many bytes. */
#define GROUP_SIZE (1 << 20)

/* Counts are doubles until they have been checked against the limits, so they cannot overflow. */
typedef struct
{
  double n_rows;
  double n_columns;
  double pitch; /* 0 if the rows follow each other */
} Shape;

/* What the expression stands for. */
typedef struct
{
  LwPlace place;
  guint64 length;    /* of an array; 0 for a pointer */
  guint64 unit_size; /* of what it holds that many of */
} Subject;

static gboolean
find_subject (const LwScope *scope, const char *expression, Subject *subject, GError **error)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, expression);
  g_autofree char *inner = lw_memory_unwrap (scope, value);
  g_autofree char *first = NULL;
  LwPlace unit;

  if (inner != NULL)
    return find_subject (scope, inner, subject, error);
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
    }
  return lw_job_check (scope->job, error);
}

static gboolean
evaluate_counts (const LwScope *scope, const GPtrArray *texts, double *counts, GError **error)
{
  for (guint i = 0; i < texts->len; i++)
    {
      const char *text = g_ptr_array_index (texts, i);
      g_autoptr (LwValue) value = lw_evaluate (scope, text);

      if (value->error != NULL)
        return lw_fail (error, LW_ERROR_FAILED, _ ("“%s” in the shape: %s"), text,
                        value->error->message);
      if (value->kind != LW_VALUE_NUMBER || lw_number_type_is_float (value->number) ||
          value->real < 1)
        return lw_fail (error, LW_ERROR_FAILED,
                        _ ("“%s” in the shape is %s, which is not a whole number above zero."),
                        text, value->text);
      counts[i] = value->real;
    }
  return TRUE;
}

/* With a stride for each of @count dimensions, only the rows may have gaps between them. */
static gboolean
check_strides (
    const double *extents, const double *strides, guint count, double step, GError **error)
{
  if (strides[count - 1] != step)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The last stride is %.0f, but the elements of a row must be %.0f apart. If "
                       "the strides are in bytes, as in NumPy, add “bytes”."),
                    strides[count - 1], step);

  for (guint i = 0; i + 2 < count; i++)
    if (strides[i] != strides[i + 1] * extents[i + 1])
      return lw_fail (error, LW_ERROR_FAILED,
                      _ ("With these strides the rows are not all the same distance apart."));
  return TRUE;
}

/* The counts are of units that hold @components numbers of @size bytes. The last dimension makes
 * the columns, and the others the rows. */
static gboolean
evaluate_shape (const LwScope *scope,
                const char *text,
                guint components,
                guint size,
                Shape *shape,
                GError **error)
{
  g_auto (LwShape) parts = { 0 };
  g_autofree double *extents = NULL;
  g_autofree double *strides = NULL;
  double unit = (double) components * size;
  guint rank;

  if (!lw_shape_parse (&parts, text, error))
    return FALSE;

  rank = parts.extents->len;
  extents = g_new0 (double, rank);
  strides = g_new0 (double, rank);
  if (!evaluate_counts (scope, parts.extents, extents, error) ||
      !evaluate_counts (scope, parts.strides, strides, error) ||
      (parts.strides->len == rank &&
       !check_strides (extents, strides, rank, parts.is_in_bytes ? unit : 1, error)))
    return FALSE;

  if (rank == 1)
    {
      *shape = components > 1 ? (Shape){ extents[0], components, 0 } : (Shape){ 1, extents[0], 0 };
      return TRUE;
    }

  *shape = (Shape){ 1, extents[rank - 1] * components,
                    strides[parts.strides->len == rank ? rank - 2 : 0] *
                        (parts.is_in_bytes ? 1 : unit) };
  for (guint i = 0; i + 1 < rank; i++)
    shape->n_rows *= extents[i];
  return TRUE;
}

/* The first dimension makes the rows, and the others the columns. */
static Shape
get_own_shape (const Subject *subject, guint size, gboolean is_reinterpreted)
{
  guint64 per_unit = subject->unit_size / size;
  guint64 total = subject->length * subject->unit_size / size;
  gboolean is_flat = subject->unit_size == lw_number_type_get_size (subject->place.element);

  if (per_unit <= 1 || subject->unit_size % size != 0 || (is_reinterpreted && is_flat))
    return (Shape){ 1, (double) MAX (total, 1), 0 };
  return (Shape){ (double) subject->length, (double) per_unit, 0 };
}

static gboolean
take_shape (LwArrayLayout *self, Shape shape, GError **error)
{
  double row_size = shape.n_columns * lw_number_type_get_size (self->type);
  double pitch = shape.pitch > 0 ? shape.pitch : row_size;

  if (shape.n_rows * shape.n_columns > LW_ARRAY_MAX_ELEMENTS)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The array has %.0f elements, and the limit is %u (4096 × 4096). Enter a "
                       "smaller shape to see part of it."),
                    shape.n_rows * shape.n_columns, LW_ARRAY_MAX_ELEMENTS);
  if (pitch < row_size)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The stride is %.0f bytes, which is less than the %.0f bytes of a row."),
                    pitch, row_size);
  if (shape.n_rows * pitch > LW_ARRAY_MAX_SPAN)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("With a stride of %.0f bytes the array spans more than the limit of 1 TiB."),
                    pitch);

  self->n_rows = (guint) shape.n_rows;
  self->n_columns = (guint) shape.n_columns;
  self->pitch = (guint64) pitch;
  return TRUE;
}

gboolean
lw_array_layout_find (LwArrayLayout *self,
                      const LwScope *scope,
                      const LwArrayRequest *request,
                      GError **error)
{
  Subject subject = { 0 };
  gboolean is_reinterpreted;
  Shape shape = { 0 };
  guint size;

  *self = (LwArrayLayout){ .thread = scope->context.focus, .type = request->type };
  if (!find_subject (scope, request->expression, &subject, error))
    return FALSE;

  self->address = subject.place.address;
  self->has_own_shape = subject.length > 0;
  if (self->type == LW_NUMBER_NONE)
    self->type = subject.place.element;
  if (self->type == LW_NUMBER_NONE)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The number format cannot be determined from the type. Choose a format above."));

  size = lw_number_type_get_size (self->type);
  is_reinterpreted = size != lw_number_type_get_size (subject.place.element);
  if (self->has_own_shape && (*request->shape == '\0' || request->prefers_own_shape))
    shape = get_own_shape (&subject, size, is_reinterpreted);
  else if (*request->shape == '\0')
    return lw_fail (error, LW_ERROR_NO_VALUE,
                    _ ("The number of elements behind a pointer is unknown. Type a shape above: "
                       "“n”, “rows, cols” or “rows, cols, stride”."));
  else if (!evaluate_shape (scope, request->shape, is_reinterpreted ? 1 : subject.place.components,
                            size, &shape, error))
    return FALSE;

  if (!take_shape (self, shape, error))
    return FALSE;
  self->leaves_variable =
      self->has_own_shape && (self->n_rows - 1) * self->pitch + (guint64) self->n_columns * size >
                                 subject.length * subject.unit_size;
  return TRUE;
}

guint64
lw_array_layout_get_offset (const LwArrayLayout *self, guint index)
{
  return self->address.offset + index / self->n_columns * self->pitch +
         (guint64) (index % self->n_columns) * lw_number_type_get_size (self->type);
}

gboolean
lw_array_layout_equal (const LwArrayLayout *a, const LwArrayLayout *b)
{
  return a->address.space == b->address.space && a->address.offset == b->address.offset &&
         lw_memory_is_same (a->address.space, &a->thread, &b->thread) && a->type == b->type &&
         a->n_rows == b->n_rows && a->n_columns == b->n_columns && a->pitch == b->pitch;
}

/* Returns how many bytes of elements were read. A gap may be unreadable without harm. */
static gsize
read_rows (const LwArrayLayout *self, const LwScope *scope, guint first, guint count, guint8 *bytes)
{
  gsize row_size = (gsize) self->n_columns * lw_number_type_get_size (self->type);
  gsize span = (count - 1) * self->pitch + row_size;
  LwAddress address = { self->address.space, self->address.offset + first * self->pitch };
  g_autofree guint8 *spread = NULL;
  gsize got;
  guint done = 0;

  if (address.offset < self->address.offset)
    return 0;
  if (span == count * row_size)
    return lw_memory_read_bulk (scope, address, span, bytes);

  spread = g_malloc (span);
  got = lw_memory_read_bulk (scope, address, span, spread);
  for (; done < count && done * self->pitch + row_size <= got; done++)
    memcpy (bytes + done * row_size, spread + done * self->pitch, row_size);

  for (; done < count; done++)
    {
      got = read_rows (self, scope, first + done, 1, bytes + done * row_size);
      if (got < row_size)
        return done * row_size + got;
    }
  return count * row_size;
}

LwArray *
lw_array_layout_read (const LwArrayLayout *self, const LwScope *scope)
{
  LwArray *array = lw_array_new (self->type, self->n_rows, self->n_columns);
  guint size = lw_number_type_get_size (self->type);
  guint group = (guint) MAX (GROUP_SIZE / self->pitch, 1);

  for (guint row = 0; row < self->n_rows && array->n_known == row * self->n_columns; row += group)
    array->n_known += (guint) (read_rows (self, scope, row, MIN (group, self->n_rows - row),
                                          array->bytes + (gsize) array->n_known * size) /
                               size);
  return array;
}
