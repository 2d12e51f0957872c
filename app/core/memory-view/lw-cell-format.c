#include "core/memory-view/lw-cell-format.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"

static const LwCellFormat formats[] = {
  { "x8", N_ ("1-byte hex"), LW_NUMBER_U8, TRUE },
  { "x16", N_ ("2-byte hex"), LW_NUMBER_U16, TRUE },
  { "x32", N_ ("4-byte hex"), LW_NUMBER_U32, TRUE },
  { "x64", N_ ("8-byte hex"), LW_NUMBER_U64, TRUE },
  { "i8", N_ ("1-byte int"), LW_NUMBER_I8, FALSE },
  { "i16", N_ ("2-byte int"), LW_NUMBER_I16, FALSE },
  { "i32", N_ ("4-byte int"), LW_NUMBER_I32, FALSE },
  { "i64", N_ ("8-byte int"), LW_NUMBER_I64, FALSE },
  { "u8", N_ ("1-byte unsigned"), LW_NUMBER_U8, FALSE },
  { "u16", N_ ("2-byte unsigned"), LW_NUMBER_U16, FALSE },
  { "u32", N_ ("4-byte unsigned"), LW_NUMBER_U32, FALSE },
  { "u64", N_ ("8-byte unsigned"), LW_NUMBER_U64, FALSE },
  { "e4m3", N_ ("fp8 e4m3"), LW_NUMBER_E4M3, FALSE },
  { "e5m2", N_ ("fp8 e5m2"), LW_NUMBER_E5M2, FALSE },
  { "f16", N_ ("half"), LW_NUMBER_F16, FALSE },
  { "bf16", N_ ("bfloat16"), LW_NUMBER_BF16, FALSE },
  { "f32", N_ ("float"), LW_NUMBER_F32, FALSE },
  { "f64", N_ ("double"), LW_NUMBER_F64, FALSE },
};

const LwCellFormat *
lw_cell_format_get_nth (guint index)
{
  return index < G_N_ELEMENTS (formats) ? &formats[index] : NULL;
}

const LwCellFormat *
lw_cell_format_find (const char *id, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      if (g_strcmp0 (id, formats[i].id) == 0)
        return &formats[i];
      g_string_append_printf (known, i > 0 ? ", %s" : "%s", formats[i].id);
    }

  lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a format. The formats are %s."), id, known->str);
  return NULL;
}

const LwCellFormat *
lw_cell_format_for_type (LwNumberType type)
{
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].type == type && !formats[i].is_hex)
      return &formats[i];
  return NULL;
}

guint
lw_cell_format_get_size (const LwCellFormat *self)
{
  return lw_number_type_get_size (self->type);
}

char *
lw_cell_format_print (const LwCellFormat *self, const guint8 *bytes, gboolean hexadecimal)
{
  guint64 bits = lw_number_load (self->type, bytes);

  if (self->is_hex)
    return g_strdup_printf ("%0*" G_GINT64_MODIFIER "x", (int) lw_cell_format_get_size (self) * 2,
                            bits);
  if (hexadecimal && !lw_number_type_is_float (self->type))
    return lw_number_to_hex (self->type, bits);
  return lw_number_to_string (self->type, bits);
}
