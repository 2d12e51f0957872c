#include "core/array/lw-array.h"

#include <string.h>

LwArray *
lw_array_new (LwNumberType type, guint n_rows, guint n_columns)
{
  LwArray *self = g_atomic_rc_box_new (LwArray);
  guint length = n_rows * n_columns;

  *self = (LwArray){ type,   n_rows, n_columns,
                     length, 0,      g_malloc_n (length, lw_number_type_get_size (type)) };
  return self;
}

LwArray *
lw_array_ref (LwArray *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
array_clear (gpointer self)
{
  g_free (((LwArray *) self)->bytes);
}

void
lw_array_unref (LwArray *self)
{
  g_atomic_rc_box_release_full (self, array_clear);
}

const guint8 *
lw_array_get_bytes (const LwArray *self, guint index)
{
  return self->bytes + (gsize) index * lw_number_type_get_size (self->type);
}

static guint64
get_bits (const LwArray *self, guint index)
{
  return lw_number_load (self->type, lw_array_get_bytes (self, index));
}

/* The common types take a short cut, because this is called for millions of elements. */
double
lw_array_get (const LwArray *self, guint index)
{
  switch (self->type)
    {
    case LW_NUMBER_F32:
      return ((const float *) self->bytes)[index];
    case LW_NUMBER_F64:
      return ((const double *) self->bytes)[index];
    case LW_NUMBER_I32:
      return ((const gint32 *) self->bytes)[index];
    default:
      return lw_number_to_double (self->type, get_bits (self, index));
    }
}

/* A double cannot tell all 8-byte integers apart. */
long double
lw_array_get_exact (const LwArray *self, guint index)
{
  if (self->type == LW_NUMBER_I64)
    return (gint64) get_bits (self, index);
  if (self->type == LW_NUMBER_U64)
    return get_bits (self, index);
  return lw_array_get (self, index);
}

char *
lw_array_print (const LwArray *self, guint index)
{
  return index < self->n_known ? lw_number_to_string (self->type, get_bits (self, index))
                               : g_strdup ("??");
}

char *
lw_array_print_index (const LwArray *self, guint index)
{
  return self->n_rows == 1
             ? g_strdup_printf ("[%u]", index)
             : g_strdup_printf ("[%u][%u]", index / self->n_columns, index % self->n_columns);
}

char *
lw_array_print_shape (const LwArray *self)
{
  return self->n_rows == 1 ? g_strdup_printf ("%u", self->n_columns)
                           : g_strdup_printf ("%u × %u", self->n_rows, self->n_columns);
}
