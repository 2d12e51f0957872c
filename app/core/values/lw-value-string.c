/* The text of characters and strings. */

#include <string.h>

#include "core/memory/lw-memory.h"
#include "core/values/lw-container.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

#define STRING_LIMIT 200
/* A greater length is taken for garbage. */
#define MAX_STRING_LENGTH G_MAXUINT32

void
lw_append_character (GString *text, guint8 c, char quote)
{
  static const char codes[] = "\n\r\t\\";
  const char *code = c != 0 ? strchr (codes, c) : NULL;

  if (code != NULL)
    g_string_append_printf (text, "\\%c", "nrt\\"[code - codes]);
  else if (c == (guint8) quote)
    g_string_append_printf (text, "\\%c", quote);
  else if (g_ascii_isprint ((char) c))
    g_string_append_c (text, (char) c);
  else
    g_string_append_printf (text, c == 0 && quote == '\'' ? "\\%o" : "\\%03o", c);
}

static char *
quote_bytes (const guint8 *bytes, guint end, gboolean is_whole)
{
  GString *text = g_string_new ("\"");

  for (guint i = 0; i < end;)
    {
      const char *p = (const char *) bytes + i;
      gunichar c = g_utf8_get_char_validated (p, end - i);

      if (c >= 0x80 && g_unichar_validate (c) && g_unichar_isprint (c))
        {
          g_string_append_unichar (text, c);
          i += (guint) (g_utf8_next_char (p) - p);
        }
      else
        lw_append_character (text, bytes[i++], '"');
    }

  g_string_append (text, is_whole ? "\"" : "\"…");
  return g_string_free (text, FALSE);
}

static char *
quote_string (const guint8 *bytes, const guint8 *valid, guint length, gboolean is_whole)
{
  guint end = 0;

  while (end < length && valid[end] && bytes[end] != 0)
    end++;
  return quote_bytes (bytes, end, end < length ? valid[end] : is_whole);
}

/* For a debugger without pretty-printers, as cuda-gdb often is. NULL for any other struct, and for
 * a string that does not hold together, such as one that has not been constructed. */
char *
lw_value_read_library_string (const LwScope *scope, const LwValue *self)
{
  g_auto (LwStringParts) parts = { 0 };
  g_autofree char *start = NULL;
  g_autofree char *size = NULL;
  guint8 bytes[STRING_LIMIT + 1];
  guint8 valid[STRING_LIMIT + 1];
  guint64 length;
  guint wanted;
  LwTargetInfo target;

  if (scope->context.focus.on_device ||
      !lw_container_find_string (self->type, self->operand.text, &parts) ||
      (size = lw_gdb_evaluate (scope->job, &scope->context, parts.length, NULL)) == NULL ||
      !g_ascii_string_to_unsigned (size, 10, 0, MAX_STRING_LENGTH, &length, NULL) ||
      (start = lw_gdb_evaluate (scope->job, &scope->context, parts.start, NULL)) == NULL)
    return NULL;
  if (length == 0 && !parts.is_terminated)
    return g_strdup ("\"\"");

  lw_resolve_pointer (scope, NULL, start, LW_SPACE_NONE, &target);
  wanted = length <= STRING_LIMIT ? (guint) length + parts.is_terminated : STRING_LIMIT;
  if (!target.found)
    return NULL;
  lw_memory_read (scope, target.address, wanted, bytes, valid);
  if (memchr (valid, 0, wanted) != NULL || (wanted > length && bytes[length] != 0))
    return NULL;
  return quote_bytes (bytes, (guint) MIN (length, STRING_LIMIT), length <= STRING_LIMIT);
}

/* The debugger's own string is not used: it may come from the wrong space, or from past the end. */
char *
lw_value_read_string (const LwScope *scope, const LwValue *self)
{
  gboolean is_array = self->kind == LW_VALUE_ARRAY;
  guint length = is_array ? (guint) MIN (self->length, STRING_LIMIT) : STRING_LIMIT;
  g_autoptr (LwRawValue) start = NULL;
  guint8 bytes[STRING_LIMIT];
  guint8 valid[STRING_LIMIT];
  LwTargetInfo target;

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
  lw_memory_read (scope, target.address, length, bytes, valid);
  return valid[0] ? quote_string (bytes, valid, length, is_array && self->length == length) : NULL;
}
