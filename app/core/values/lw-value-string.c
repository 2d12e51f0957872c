/* The text of characters and strings. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/memory/lw-memory.h"
#include "core/memory/lw-pages.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

#define STRING_LIMIT 200

/* The code units of a string: 1, 2 or 4 bytes each. */
typedef struct
{
  LwNumberType unit;
  const char *prefix;
  guint8 bytes[(STRING_LIMIT + 1) * sizeof (guint32)];
  guint length; /* in units, as far as they could be read */
} Text;

static gboolean
is_code_unit (LwNumberType type)
{
  return type != LW_NUMBER_NONE && !lw_number_type_is_float (type) &&
         lw_number_type_get_size (type) <= sizeof (guint32);
}

const char *
lw_get_literal_prefix (const char *name, LwNumberType unit)
{
  if (lw_number_type_get_size (unit) == 1)
    return g_str_equal (name, "char8_t") ? "u8" : "";
  if (lw_number_type_get_size (unit) == 2)
    return "u";
  return unit == LW_NUMBER_I32 || g_str_equal (name, "wchar_t") ? "L" : "U";
}

void
lw_append_character (GString *text, guint32 c, gboolean is_wide, char quote)
{
  static const char codes[] = "\n\r\t\\";
  const char *code = c != 0 && c < 0x80 ? strchr (codes, (int) c) : NULL;

  if (code != NULL)
    g_string_append_printf (text, "\\%c", "nrt\\"[code - codes]);
  else if (c == (guint32) quote)
    g_string_append_printf (text, "\\%c", quote);
  else if ((is_wide || c < 0x80) && g_unichar_validate (c) && g_unichar_isprint (c))
    g_string_append_unichar (text, c);
  else if (c <= 0xff)
    g_string_append_printf (text, c == 0 && quote == '\'' ? "\\%o" : "\\%03o", c);
  else if (g_unichar_validate (c))
    g_string_append_printf (text, c <= 0xffff ? "\\u%04x" : "\\U%08x", c);
  else
    g_string_append_printf (text, "\\x%x", c);
}

static guint32
get_unit (const Text *self, guint index)
{
  return (guint32) lw_number_load (self->unit,
                                   self->bytes + index * lw_number_type_get_size (self->unit));
}

/* The character at @index, which has @count units. 0 for a unit that has to be escaped. */
static gunichar
decode (const Text *self, guint index, guint end, guint *count)
{
  const char *utf8 = (const char *) self->bytes + index;
  guint size = lw_number_type_get_size (self->unit);
  gunichar c = size == 1 ? g_utf8_get_char_validated (utf8, end - index) : get_unit (self, index);

  *count = size == 1 ? (guint) (g_utf8_next_char (utf8) - utf8) : 1;
  if (size == 2 && c >> 10 == 0x36 && index + 1 < end && get_unit (self, index + 1) >> 10 == 0x37)
    {
      c = 0x10000 + ((c & 0x3ff) << 10 | (get_unit (self, index + 1) & 0x3ff));
      *count = 2;
    }
  return g_unichar_validate (c) && (size > 1 || g_unichar_isprint (c)) ? c : 0;
}

static char *
quote_text (const Text *self, guint end, gboolean is_whole)
{
  GString *text = g_string_new (self->prefix);
  gboolean follows_hex = FALSE; /* an escape, which would swallow a digit */
  guint count;

  g_string_append_c (text, '"');
  for (guint i = 0; i < end; i += count)
    {
      gunichar c = decode (self, i, end, &count);

      if (follows_hex && c < 0x80 && g_ascii_isxdigit ((char) c))
        g_string_append_printf (text, "\\%03o", c);
      else
        lw_append_character (text, c != 0 ? c : get_unit (self, i), c != 0, '"');
      follows_hex = c == 0 && get_unit (self, i) > 0xff;
      count = c != 0 ? count : 1;
    }

  g_string_append (text, is_whole ? "\"" : "\"…");
  return g_string_free (text, FALSE);
}

/* The base type @name, or bytes if that is not a small integer. */
static void
choose_unit (Text *self, const char *name)
{
  LwNumberType unit = lw_find_base_type (name);

  self->unit = is_code_unit (unit) ? unit : LW_NUMBER_U8;
  self->prefix = lw_get_literal_prefix (name, self->unit);
}

/* Reads up to @count units of the base type @name. */
static void
read_text (Text *self, const LwScope *scope, LwAddress address, const char *name, guint count)
{
  guint8 valid[sizeof self->bytes];
  guint size;
  guint got = 0;

  choose_unit (self, name);
  size = lw_number_type_get_size (self->unit);
  lw_memory_read (scope, address, count * size, self->bytes, valid);
  while (got < count * size && valid[got])
    got++;
  self->length = got / size;
}

char *
lw_viewed_quote_string (LwViewed *viewed, GError **error)
{
  g_auto (LwTerm) data = { 0 };
  g_autofree char *unit = NULL;
  guint64 length;
  guint wanted;
  LwTargetInfo target;
  Text text;

  if (!lw_viewed_read_string (viewed, &data, &length, error))
    return NULL;

  unit = lw_type_dup_element (data.type.name);
  wanted = length <= STRING_LIMIT ? (guint) length + viewed->view->is_terminated : STRING_LIMIT;
  choose_unit (&text, unit);
  text.length = wanted;
  if (data.operand.known == NULL ||
      !lw_pages_read_host (viewed->scope.pages, &viewed->scope,
                           g_ascii_strtoull (data.pointer->text, NULL, 16),
                           wanted * lw_number_type_get_size (text.unit), text.bytes))
    {
      lw_resolve_pointer (&viewed->scope, data.pointer->type, data.pointer->text,
                          data.operand.space, &target);
      read_text (&text, &viewed->scope, target.address, unit, target.found ? wanted : 0);
    }
  if (text.length == wanted && (wanted <= length || get_unit (&text, (guint) length) == 0))
    return quote_text (&text, (guint) MIN (length, STRING_LIMIT), length <= STRING_LIMIT);

  lw_fail (error, LW_ERROR_MEMORY, _ ("The object is not constructed yet, or is damaged."));
  return NULL;
}

/* The base type of the elements, if the pointer or array is to be shown as a string. */
static char *
find_string_element (const LwScope *scope, const LwValue *self)
{
  g_autofree char *declared = lw_type_dup_element (self->raw_type);
  g_autofree char *type = NULL;
  g_autofree char *name = NULL;
  const char *declarator;

  /* The debugger shows more than an address for any pointer that may lead to characters. */
  if (self->format != 's' &&
      (self->format != 0 || (self->kind == LW_VALUE_POINTER && !g_str_equal (declared, "char") &&
                             strchr (self->fingerprint, ' ') == NULL)))
    return NULL;

  type = lw_value_dup_real_type (scope, self);
  name = lw_type_dup_element (type);
  declarator = strpbrk (type + strlen (name), "*[");
  if (declarator == NULL || strpbrk (declarator + 1, "*[") != NULL)
    return NULL;
  if (self->format == 's'
          ? self->kind == LW_VALUE_POINTER || is_code_unit (lw_find_base_type (name))
          : lw_value_has_characters (self, name))
    return g_steal_pointer (&name);
  return NULL;
}

char *
lw_value_read_string (const LwScope *scope, const LwValue *self)
{
  gboolean is_array = self->kind == LW_VALUE_ARRAY;
  guint length = is_array ? (guint) MIN (self->length, STRING_LIMIT) : STRING_LIMIT;
  g_autofree char *element = find_string_element (scope, self);
  g_autoptr (LwRawValue) start = NULL;
  LwTargetInfo target;
  guint end = 0;
  Text text;

  if (element == NULL)
    return NULL;
  if (is_array)
    {
      g_autofree char *first =
          self->operand.text != NULL ? g_strdup_printf ("&(%s)[0]", self->operand.text) : NULL;

      start = first != NULL && length > 0
                  ? lw_gdb_describe (scope->job, &scope->context, first, NULL)
                  : NULL;
      if (start == NULL)
        return NULL;
    }

  lw_resolve_pointer (scope, is_array ? start->type : self->raw_type,
                      is_array ? start->text : self->fingerprint, self->operand.space, &target);
  if (!target.found)
    return NULL;

  read_text (&text, scope, target.address, element, length);
  while (end < text.length && get_unit (&text, end) != 0)
    end++;
  return text.length > 0
             ? quote_text (&text, end, end < text.length || (is_array && self->length == end))
             : NULL;
}
