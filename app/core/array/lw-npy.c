#include "core/array/lw-npy.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

#include "core/base/lw-text.h"

#define MAGIC "\x93NUMPY"
#define MAGIC_SIZE 6
#define PREAMBLE_SIZE 10 /* of version 1; later ones have two more bytes of length */
#define ALIGNMENT 64
#define MAX_FILE_SIZE ((goffset) LW_ARRAY_MAX_ELEMENTS * 8 + LW_NPY_MAX_HEADER + ALIGNMENT)

static const struct
{
  const char *code;
  const char *name;
  LwNumberType type;
} dtypes[] = {
  { "i1", "int8", LW_NUMBER_I8 },     { "i2", "int16", LW_NUMBER_I16 },
  { "i4", "int32", LW_NUMBER_I32 },   { "i8", "int64", LW_NUMBER_I64 },
  { "u1", "uint8", LW_NUMBER_U8 },    { "u2", "uint16", LW_NUMBER_U16 },
  { "u4", "uint32", LW_NUMBER_U32 },  { "u8", "uint64", LW_NUMBER_U64 },
  { "f2", "float16", LW_NUMBER_F16 }, { "f4", "float32", LW_NUMBER_F32 },
  { "f8", "float64", LW_NUMBER_F64 }, { "b1", "bool", LW_NUMBER_U8 },
};

typedef struct
{
  LwNumberType type;
  gboolean is_big_endian;
  gboolean is_fortran_order;
  guint length;
} Header;

LwNumberType
lw_npy_get_stored_type (LwNumberType type)
{
  return type == LW_NUMBER_BF16 || type == LW_NUMBER_E4M3 || type == LW_NUMBER_E5M2 ? LW_NUMBER_F32
                                                                                    : type;
}

static guint
find_dtype (LwNumberType type)
{
  guint i = 0;

  while (dtypes[i].type != lw_npy_get_stored_type (type))
    i++;
  return i;
}

void
lw_npy_clear (LwNpy *self)
{
  g_clear_pointer (&self->array, lw_array_unref);
}

static gboolean
fail_as_damaged (GError **error)
{
  return lw_fail (error, LW_ERROR_SYNTAX, _ ("The file is damaged: its header cannot be read."));
}

static gboolean
fail_as_too_large (GError **error)
{
  return lw_fail (error, LW_ERROR_FAILED, _ ("The file holds more than the limit of %u elements."),
                  LW_ARRAY_MAX_ELEMENTS);
}

/* The header is a Python dictionary of three plain values. Returns the group of @value_pattern. */
static char *
find_value (const char *header, const char *key, const char *value_pattern)
{
  g_autofree char *pattern = g_strdup_printf ("['\"]%s['\"]\\s*+:\\s*+%s", key, value_pattern);
  g_autoptr (GRegex) regex = g_regex_new (pattern, LW_REGEX_BYTES, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, header, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static gboolean
parse_type (const char *text, Header *header, GError **error)
{
  g_autofree char *descr = find_value (text, "descr", "['\"]([ -&(-~]{1,32}?)['\"]");
  g_autofree char *fields = find_value (text, "descr", "(\\[)");

  if (fields != NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The file holds records, not plain numbers."));
  if (descr == NULL)
    return fail_as_damaged (error);

  header->is_big_endian = *descr == '>';
  for (guint i = 0; i < G_N_ELEMENTS (dtypes); i++)
    if (g_str_equal (descr + (strchr ("<>|=", *descr) != NULL), dtypes[i].code))
      {
        header->type = dtypes[i].type;
        return TRUE;
      }
  return lw_fail (error, LW_ERROR_FAILED,
                  _ ("The file holds the type “%s”. Only integers, float16, float32 and float64 "
                     "can be compared."),
                  descr);
}

static gboolean
parse_shape (LwNpy *self, const char *text, Header *header, GError **error)
{
  g_autofree char *tuple = find_value (text, "shape", "\\(([0-9L, ]*+)\\)");
  char *next = tuple;

  if (tuple == NULL)
    return fail_as_damaged (error);

  header->length = 1;
  for (next += strspn (next, " "); *next != '\0'; next += strspn (next, " "))
    {
      guint64 size;

      if (!g_ascii_isdigit (*next) || self->n_dimensions == LW_NPY_MAX_DIMENSIONS)
        return fail_as_damaged (error);
      size = g_ascii_strtoull (next, &next, 10);
      if (size == 0)
        return lw_fail (error, LW_ERROR_FAILED, _ ("The file holds no elements."));
      if (size > LW_ARRAY_MAX_ELEMENTS / header->length)
        return fail_as_too_large (error);

      header->length *= (guint) size;
      self->dimensions[self->n_dimensions++] = (guint) size;
      next += strspn (next, "L ");
      if (*next != '\0' && *next++ != ',')
        return fail_as_damaged (error);
    }
  return TRUE;
}

/* Returns where the elements start, or 0. */
static gsize
parse_header (LwNpy *self, const guint8 *data, gsize size, Header *header, GError **error)
{
  g_autofree char *text = NULL;
  g_autofree char *order = NULL;
  gsize start;
  guint64 length;

  if (size < MAGIC_SIZE || memcmp (data, MAGIC, MAGIC_SIZE) != 0)
    return lw_fail (error, LW_ERROR_SYNTAX,
                    size >= 2 && memcmp (data, "PK", 2) == 0
                        ? _ ("The file is an archive, such as .npz. Save one array with "
                             "numpy.save().")
                        : _ ("The file is not a .npy file. Save the array with numpy.save()."));
  if (size < PREAMBLE_SIZE + 2)
    return fail_as_damaged (error);
  if (data[MAGIC_SIZE] < 1 || data[MAGIC_SIZE] > 3)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The file has an unknown .npy version, %u."),
                    data[MAGIC_SIZE]);

  start = data[MAGIC_SIZE] == 1 ? PREAMBLE_SIZE : PREAMBLE_SIZE + 2;
  length =
      lw_number_load (data[MAGIC_SIZE] == 1 ? LW_NUMBER_U16 : LW_NUMBER_U32, data + MAGIC_SIZE + 2);
  if (length > LW_NPY_MAX_HEADER || length > size - start)
    return fail_as_damaged (error);

  text = g_strndup ((const char *) data + start, length);
  order = find_value (text, "fortran_order", "(True|False)");
  if (order == NULL)
    return fail_as_damaged (error);
  header->is_fortran_order = *order == 'T';
  return parse_type (text, header, error) && parse_shape (self, text, header, error)
             ? start + length
             : 0;
}

/* Where the element that is @index-th in C order lies in Fortran order. */
static gsize
transpose (const LwNpy *self, guint index)
{
  gsize position = 0;

  for (guint i = self->n_dimensions; i-- > 0; index /= self->dimensions[i])
    position = position * self->dimensions[i] + index % self->dimensions[i];
  return position;
}

static void
copy_elements (LwNpy *self, const Header *header, const guint8 *data)
{
  guint size = lw_number_type_get_size (header->type);

  self->array = lw_array_new (header->type, 1, header->length);
  self->array->n_known = header->length;
  if (!header->is_big_endian && !header->is_fortran_order)
    {
      memcpy (self->array->bytes, data, (gsize) header->length * size);
      return;
    }

  for (guint i = 0; i < header->length; i++)
    {
      const guint8 *from = data + (header->is_fortran_order ? transpose (self, i) : i) * size;

      for (guint k = 0; k < size; k++)
        self->array->bytes[(gsize) i * size + k] = from[header->is_big_endian ? size - 1 - k : k];
    }
}

gboolean
lw_npy_parse (LwNpy *self, const guint8 *data, gsize size, GError **error)
{
  Header header = { 0 };
  gsize start;
  gsize needed;

  *self = (LwNpy){ 0 };
  start = parse_header (self, data, size, &header, error);
  if (start == 0)
    return FALSE;

  needed = (gsize) header.length * lw_number_type_get_size (header.type);
  if (size - start != needed)
    return lw_fail (
        error, LW_ERROR_SYNTAX,
        _ ("The file is damaged: its header promises %zu bytes of data, but it has %zu."), needed,
        size - start);
  copy_elements (self, &header, data + start);
  return TRUE;
}

gboolean
lw_npy_load (LwNpy *self, const char *path, GError **error)
{
  g_autofree char *data = NULL;
  GStatBuf status;
  gsize size;

  *self = (LwNpy){ 0 };
  if (g_stat (path, &status) == 0 && !S_ISREG (status.st_mode))
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is not a regular file."));
  if (g_stat (path, &status) == 0 && status.st_size > MAX_FILE_SIZE)
    return fail_as_too_large (error);
  return g_file_get_contents (path, &data, &size, error) &&
         lw_npy_parse (self, (const guint8 *) data, size, error);
}

/* Dimensions of one do not count, and of three or more the leading ones may make up the rows. */
static gboolean
has_shape (const LwNpy *self, const LwArray *array)
{
  gboolean is_flat = array->n_rows == 1 || array->n_columns == 1;
  guint n_rows = 1;

  if (self->array->length != array->length)
    return FALSE;

  for (guint i = 0; i < self->n_dimensions; i++)
    {
      n_rows *= self->dimensions[i];
      if (is_flat ? self->dimensions[i] == array->length : n_rows == array->n_rows)
        return TRUE;
    }
  return array->length == 1;
}

gboolean
lw_npy_check_match (const LwNpy *self, const LwArray *array, GError **error)
{
  g_autoptr (GString) own = g_string_new (self->n_dimensions > 0 ? NULL : "1");
  g_autofree char *wanted = lw_array_print_shape (array);
  const char *dtype = dtypes[find_dtype (array->type)].name;

  for (guint i = 0; i < self->n_dimensions; i++)
    g_string_append_printf (own, i > 0 ? " × %u" : "%u", self->dimensions[i]);

  if (!has_shape (self, array))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The reference has the shape %s, and the array has the shape %s."), own->str,
                    wanted);
  if (self->array->type != lw_npy_get_stored_type (array->type))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The reference has the type %s, but the array needs %s. Choose another "
                       "format, or save it with astype(\"%s\")."),
                    dtypes[find_dtype (self->array->type)].name, dtype, dtype);
  return TRUE;
}

GString *
lw_npy_make_header (const LwArray *array)
{
  const char *code = dtypes[find_dtype (array->type)].code;
  GString *header = g_string_new_len (MAGIC "\1\0\0\0", PREAMBLE_SIZE);

  g_string_append_printf (header, "{'descr': '%c%s', 'fortran_order': False, 'shape': ",
                          code[1] == '1' ? '|' : '<', code);
  if (array->n_rows == 1)
    g_string_append_printf (header, "(%u,), }", array->n_columns);
  else
    g_string_append_printf (header, "(%u, %u), }", array->n_rows, array->n_columns);

  while ((header->len + 1) % ALIGNMENT != 0)
    g_string_append_c (header, ' ');
  g_string_append_c (header, '\n');
  header->str[MAGIC_SIZE + 2] = (char) (header->len - PREAMBLE_SIZE);
  return header;
}
