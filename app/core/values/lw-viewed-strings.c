/* The characters of objects whose view calls them strings. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/memory/lw-pages.h"
#include "core/values/lw-viewed.h"

#define MAX_COMPARED_SIZE (16 << 20)

gboolean
lw_viewed_read_string (LwViewed *self, LwTerm *data, guint64 *length, GError **error)
{
  LwScalar size;

  if (!lw_viewed_check (self, error) || !lw_viewed_read_size (self, &size, error) ||
      !lw_viewed_read (self, LW_VIEW_DATA, NULL, data, error))
    return FALSE;
  *length = (guint64) size.integer;
  return lw_pointer_check (data, &self->evaluator, error);
}

static GBytes *
read_characters (LwViewed *self, guint unit_size, GError **error)
{
  g_auto (LwTerm) data = { 0 };
  g_autofree guint8 *bytes = NULL;
  LwScalar start;
  guint64 length;

  if (!lw_viewed_read_string (self, &data, &length, error) ||
      !lw_pointer_to_number (&data, &self->evaluator, &start, error))
    return NULL;

  if (data.target_size != unit_size)
    lw_fail (error, LW_ERROR_FAILED, _ ("The characters of the two strings differ in size."));
  else if (length > MAX_COMPARED_SIZE / unit_size)
    lw_fail (error, LW_ERROR_FAILED, _ ("Strings of more than %d MiB are not compared."),
             MAX_COMPARED_SIZE >> 20);
  else if (lw_pages_read (self->scope.pages, &self->scope, (guint64) start.integer,
                          length * unit_size, bytes = g_malloc (length * unit_size)))
    return g_bytes_new_take (g_steal_pointer (&bytes), length * unit_size);
  else
    lw_fail (error, LW_ERROR_MEMORY, _ ("Cannot read this value."));
  return NULL;
}

static void
append_unit (GByteArray *bytes, guint32 unit, guint size)
{
  g_byte_array_append (bytes, (const guint8 *) &unit, size);
}

static void
append_character (GByteArray *bytes, gunichar c, guint size)
{
  char utf8[6];

  if (size == 1)
    g_byte_array_append (bytes, (const guint8 *) utf8, (guint) g_unichar_to_utf8 (c, utf8));
  else if (size == 2 && c > G_MAXUINT16)
    {
      append_unit (bytes, 0xd800 + ((c - 0x10000) >> 10), size);
      append_unit (bytes, 0xdc00 + (c & 0x3ff), size);
    }
  else
    append_unit (bytes, c, size);
}

/* It ends at its first zero, as it would in C++. */
static GBytes *
decode_literal (const char *literal, guint unit_size, GError **error)
{
  g_autoptr (GRegex) pieces = g_regex_new (
      "\\\\(x[[:xdigit:]]+|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|[0-7]{1,3}|.)|[^\"]", 0, 0, NULL);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (pieces, strchr (literal, '"'), 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *piece = g_match_info_fetch (match, 0);
      g_autofree char *quoted = g_strdup_printf ("U'%s'", piece);
      LwScalar c = { .integer = g_utf8_get_char (piece) };

      if (*piece == '\\' && !lw_scalar_parse_literal (&c, quoted, error))
        return NULL;
      if (c.integer == 0)
        break;
      if (*piece == '\\' && g_ascii_tolower (piece[1]) != 'u')
        append_unit (bytes, (guint32) c.integer, unit_size);
      else
        append_character (bytes, (gunichar) c.integer, unit_size);
    }
  return g_byte_array_free_to_bytes (g_steal_pointer (&bytes));
}

static gboolean
is_literal (const LwTerm *term)
{
  return term->operand.is_computed && g_str_has_suffix (term->operand.text, "\"");
}

static LwViewed *
view_as_string (const LwEvaluator *evaluator, const LwTerm *term)
{
  g_autoptr (LwViewed) viewed = lw_viewed_new_for_term (evaluator, term);

  return viewed != NULL && viewed->view->is_string ? g_steal_pointer (&viewed) : NULL;
}

GBytes *
lw_term_dup_string (const LwTerm *term,
                    const LwEvaluator *evaluator,
                    guint unit_size,
                    GError **error)
{
  g_autoptr (LwViewed) viewed = view_as_string (evaluator, term);

  if (viewed != NULL)
    return read_characters (viewed, unit_size, error);
  if (is_literal (term))
    return decode_literal (term->operand.text, unit_size, error);

  lw_fail (error, LW_ERROR_FAILED, _ ("A string can be compared only with another, or a literal."));
  return NULL;
}

gboolean
lw_compare_strings (const LwEvaluator *evaluator, LwTerm *terms, LwScalar *result, GError **error)
{
  guint side = is_literal (&terms[0]);
  g_autoptr (LwViewed) viewed = view_as_string (evaluator, &terms[side]);
  g_auto (LwTerm) data = { 0 };
  g_autoptr (GBytes) one = NULL;
  g_autoptr (GBytes) other = NULL;
  guint64 length;

  *result = (LwScalar){ viewed != NULL ? LW_SCALAR_BOOL : LW_SCALAR_NONE };
  if (viewed == NULL || evaluator->is_dry)
    return TRUE;
  if (!lw_viewed_read_string (viewed, &data, &length, error))
    return FALSE;
  if (data.target_size == 0 || data.target_size > sizeof (guint32))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The type view does not fit this object."));

  other = lw_term_dup_string (&terms[1 - side], evaluator, (guint) data.target_size, error);
  if (other == NULL || g_bytes_get_size (other) != length * data.target_size)
    return other != NULL;

  one = read_characters (viewed, (guint) data.target_size, error);
  result->integer = one != NULL && g_bytes_equal (one, other);
  return one != NULL;
}
