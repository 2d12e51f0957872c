#include "core/values/lw-cute-layout.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-type-pattern.h"
#include "core/values/lw-type.h"

#define MAX_DEPTH 16

typedef struct
{
  LwCuteLayout *layout;
  GString *text;
  GArray *stored; /* of gint64; NULL to take 1 for each */
} Reader;

/* The numbers after each "=", outside the names of base classes. */
static GArray *
list_integers (const char *text)
{
  GArray *integers = g_array_new (FALSE, FALSE, sizeof (gint64));
  int depth = 0;

  for (const char *p = text; *p != '\0'; p++)
    {
      depth += (*p == '<') - (*p == '>');
      if (depth == 0 && g_str_has_prefix (p, "= ") && (g_ascii_isdigit (p[2]) || p[2] == '-'))
        g_array_append_vals (integers, &(gint64){ g_ascii_strtoll (p + 2, NULL, 10) }, 1);
    }
  return integers;
}

/* The @arguments of @type if it is the template @name, and has @count of them, or with 0 any. */
static gboolean
is_instance (const char *type, const char *name, guint count, GStrv *arguments)
{
  g_autofree char *stem = lw_type_dup_stem (type);

  if (!g_str_equal (stem, name))
    return FALSE;
  g_strfreev (*arguments);
  *arguments = lw_type_list_arguments (type);
  return *arguments != NULL && (count == 0 || g_strv_length (*arguments) == count);
}

/* Device code may name one by its alias, "_8". */
static gboolean
read_constant (const char *type, gint64 *value)
{
  g_auto (GStrv) arguments = NULL;
  const char *text = is_instance (type, "C", 1, &arguments) ? arguments[0]
                     : *type == '_'                         ? type + 1
                                                            : "";
  LwScalar number;

  if (!lw_type_argument_to_number (text, &number))
    return FALSE;
  *value = (gint64) number.integer;
  return TRUE;
}

static gboolean
read_integer (Reader *self, const char *type, gint64 *value)
{
  g_autofree char *bare = lw_type_unqualified (type);
  const char *builtin = lw_type_find_builtin (bare);
  LwScalarType scalar = lw_scalar_type_from_name (builtin != NULL ? builtin : bare);
  guint index = self->layout->n_stored;

  if (read_constant (bare, value))
    {
      g_string_append_printf (self->text, "_%" G_GINT64_FORMAT, *value);
      return TRUE;
    }
  if (scalar < LW_SCALAR_SHORT || scalar > LW_SCALAR_UNSIGNED_LONG_LONG)
    return FALSE;

  *value = self->stored != NULL && index < self->stored->len
               ? g_array_index (self->stored, gint64, index)
               : 1;
  self->layout->n_stored++;
  self->layout->index_type = MAX (self->layout->index_type, scalar);
  g_string_append_printf (self->text, "%" G_GINT64_FORMAT, *value);
  return TRUE;
}

/* Adds a mode for each integer, with that as its stride. */
static gboolean
read_tuple (Reader *self, const char *type, guint axis, guint depth, LwStrides *integers)
{
  g_auto (GStrv) items = NULL;
  gint64 value;

  if (!is_instance (type, "tuple", 0, &items))
    return read_integer (self, type, &value) &&
           lw_strides_add (integers, (LwMode){ axis, (guint64) value, value }, NULL);

  for (guint i = 0; items[i] != NULL; i++)
    {
      g_string_append_c (self->text, i > 0 ? ',' : '(');
      if (depth == MAX_DEPTH ||
          !read_tuple (self, items[i], depth > 0 ? axis : i, depth + 1, integers))
        return FALSE;
    }
  g_string_append_c (self->text, ')');
  return items[0] != NULL;
}

static gboolean
read_plain_layout (Reader *self, const char *type)
{
  LwStrides *shape = &self->layout->strides;
  g_auto (GStrv) parts = NULL;
  LwStrides strides = { 0 };

  if (!is_instance (type, "Layout", 2, &parts) || !read_tuple (self, parts[0], 0, 0, shape))
    return FALSE;
  g_string_append_c (self->text, ':');
  if (!read_tuple (self, parts[1], 0, 0, &strides) || strides.n_modes != shape->n_modes)
    return FALSE;

  for (guint i = 0; i < shape->n_modes; i++)
    shape->modes[i].stride = strides.modes[i].stride;
  return TRUE;
}

gboolean
lw_cute_swizzle_parse (LwSwizzle *swizzle, const char *type)
{
  g_auto (GStrv) parts = NULL;
  LwScalar numbers[3];

  if (!is_instance (type, "Swizzle", G_N_ELEMENTS (numbers), &parts))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (!lw_type_argument_to_number (parts[i], &numbers[i]))
      return FALSE;

  *swizzle =
      (LwSwizzle){ (int) numbers[0].integer, (int) numbers[1].integer, (int) numbers[2].integer };
  return lw_swizzle_is_valid (*swizzle);
}

static gboolean
read_layout (Reader *self, const char *type)
{
  LwStrides *strides = &self->layout->strides;
  g_auto (GStrv) parts = NULL;

  if (is_instance (type, "tuple", 0, &parts))
    {
      gboolean ok = read_tuple (self, type, 0, 0, strides);

      lw_strides_pack (strides, TRUE);
      return ok;
    }
  if (!is_instance (type, "ComposedLayout", 3, &parts))
    return read_plain_layout (self, type);

  if (!lw_cute_swizzle_parse (&strides->swizzle, parts[0]))
    return FALSE;
  g_string_append_printf (self->text, "Sw<%d,%d,%d> o ", strides->swizzle.bits,
                          strides->swizzle.base, strides->swizzle.shift);
  if (!read_integer (self, parts[1], &strides->origin))
    return FALSE;
  g_string_append (self->text, " o ");
  return read_plain_layout (self, parts[2]);
}

gboolean
lw_cute_layout_parse (LwCuteLayout *self, const char *type, const char *stored, GError **error)
{
  g_autoptr (GArray) integers = stored != NULL ? list_integers (stored) : NULL;
  Reader reader = { self, g_string_new (NULL), integers };
  gboolean ok;

  lw_cute_layout_clear (self);
  *self = (LwCuteLayout){ .index_type = LW_SCALAR_INT };
  ok = read_layout (&reader, type);
  self->text = g_string_free (reader.text, FALSE);

  if (!ok)
    return lw_fail (error, LW_ERROR_FAILED, _ ("This layout is not made of plain integers."));
  return integers == NULL || integers->len == self->n_stored ||
         lw_fail (error, LW_ERROR_NO_VALUE, _ ("The variable has no value at this point."));
}

void
lw_cute_layout_clear (LwCuteLayout *self)
{
  g_clear_pointer (&self->text, g_free);
}
