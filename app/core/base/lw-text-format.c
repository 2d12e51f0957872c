#include "core/base/lw-text-format.h"

#include <glib/gi18n.h>
#include <string.h>
#include <uchardet.h>

#include "core/base/lw-error.h"

#define MARK "\xef\xbb\xbf"

/* Source code has few letters beyond ASCII, and the detector is unsure unless it sees them often.
 */
#define N_SHOWINGS 8
#define MAX_SHOWN_SIZE (1 << 20)

static const char *const line_ends[] = { "\n", "\r\n", "\r" };

/* The first two make room for the escape character, so that a file which holds it keeps its
 * bytes. */
static const struct
{
  const char *in_file;
  const char *in_text;
} escapes[] = {
  { "\ufdd1", "\ufdd1\ufdd2" },
  { LW_TEXT_SEPARATOR_ESCAPE, "\ufdd1\ufdd3" },
  { LW_TEXT_SEPARATOR, LW_TEXT_SEPARATOR_ESCAPE },
};

char *
lw_text_hide_separators (const char *text)
{
  GString *out = g_string_new (text);

  for (guint i = 0; i < G_N_ELEMENTS (escapes); i++)
    g_string_replace (out, escapes[i].in_file, escapes[i].in_text, 0);
  return g_string_free (out, FALSE);
}

const char *
lw_text_skip_line (const char *text)
{
  text += strcspn (text, "\r\n");
  text += *text == '\r';
  return text + (*text == '\n');
}

/* Interned. It names the byte order, so that the mark stays in the text and is saved as it was. */
static const char *
detect_encoding (const char *data, gsize size)
{
  uchardet_t detector = uchardet_new ();
  g_autofree char *name = NULL;

  for (gsize i = 0; i < N_SHOWINGS && i * size < MAX_SHOWN_SIZE; i++)
    uchardet_handle_data (detector, data, size);
  uchardet_data_end (detector);
  name = g_strdup (uchardet_get_charset (detector));
  uchardet_delete (detector);

  if (g_str_equal (name, "UTF-16"))
    return *data == '\xff' ? "UTF-16LE" : "UTF-16BE";
  if (g_str_equal (name, "UTF-32"))
    return *data == '\xff' ? "UTF-32LE" : "UTF-32BE";
  return g_intern_string (name);
}

/* NULL unless the text converts back to the same bytes. */
static char *
decode_as (const char *data, gsize size, const char *encoding)
{
  g_autofree char *text = NULL;
  g_autofree char *back = NULL;
  gsize length = 0;
  gsize back_size = 0;

  text = g_convert (data, (gssize) size, "UTF-8", encoding, NULL, &length, NULL);
  if (text == NULL || !g_utf8_validate_len (text, length, NULL))
    return NULL;
  back = g_convert (text, (gssize) length, encoding, "UTF-8", NULL, &back_size, NULL);
  return back != NULL && back_size == size && memcmp (back, data, size) == 0
             ? g_steal_pointer (&text)
             : NULL;
}

static LwLineEnds
find_line_ends (const char *text)
{
  guint seen = 0;

  for (const char *p = text; (p = strpbrk (p, "\r\n")) != NULL; p = lw_text_skip_line (p))
    seen |= 1U << (*p == '\n'     ? LW_LINE_ENDS_LF
                   : p[1] == '\n' ? LW_LINE_ENDS_CRLF
                                  : LW_LINE_ENDS_CR);
  if (seen == 0)
    return LW_LINE_ENDS_LF;
  return (seen & (seen - 1)) != 0 ? LW_LINE_ENDS_MIXED : (LwLineEnds) g_bit_nth_lsf (seen, -1);
}

/* Copies @text with each line end replaced by @line_end, unless that is NULL. Lines are cut if
 * there is a @format to tell. */
static void
append_lines (GString *out, const char *text, const char *line_end, LwTextFormat *format)
{
  while (*text != '\0')
    {
      const char *end = text + strcspn (text, "\r\n");
      const char *next = lw_text_skip_line (end);
      gboolean cut = format != NULL && end - text > LW_TEXT_MAX_LINE_BYTES;

      g_string_append_len (out, text,
                           (cut ? g_utf8_prev_char (text + LW_TEXT_MAX_LINE_BYTES) : end) - text);
      if (cut)
        {
          g_string_append (out, "…");
          format->is_cut = TRUE;
        }
      if (format != NULL && end - text > LW_TEXT_LONG_LINE_BYTES)
        format->has_long_lines = TRUE;
      if (line_end != NULL && next != end)
        g_string_append (out, line_end);
      else
        g_string_append_len (out, end, next - end);
      text = next;
    }
}

char *
lw_text_decode (const char *data, gsize size, LwTextFormat *format, GError **error)
{
  g_autofree char *text = NULL;
  g_autoptr (GString) out = NULL;

  *format = (LwTextFormat){ 0 };
  format->encoding =
      g_utf8_validate_len (data, size, NULL) ? "UTF-8" : detect_encoding (data, size);
  text = decode_as (data, size, format->encoding);

  /* In a file of no one encoding, each byte stands for itself. */
  if (text == NULL)
    text = decode_as (data, size, format->encoding = "ISO-8859-1");
  if (text == NULL)
    {
      lw_fail (error, LW_ERROR_SYNTAX, _ ("It is not a text file."));
      return NULL;
    }

  format->has_mark = strncmp (text, MARK, strlen (MARK)) == 0;
  format->line_ends = find_line_ends (text);
  out = g_string_sized_new (size);
  append_lines (out, format->has_mark ? text + strlen (MARK) : text,
                format->line_ends != LW_LINE_ENDS_MIXED ? "\n" : NULL, format);
  return lw_text_hide_separators (out->str);
}

static void
fail_at (const char *text, const char *position, const char *encoding, GError **error)
{
  char character[8] = "";
  int line = 1;

  for (const char *p = text; p < position; p++)
    line += *p == '\n' || (*p == '\r' && p[1] != '\n');
  g_utf8_strncpy (character, position, 1);
  g_set_error (error, G_CONVERT_ERROR, G_CONVERT_ERROR_ILLEGAL_SEQUENCE,
               _ ("Its encoding, %s, has no “%s” (line %d)."), encoding, character, line);
}

GBytes *
lw_text_encode (const char *text, const LwTextFormat *format, GError **error)
{
  g_autoptr (GString) whole = g_string_new (format->has_mark ? MARK : "");
  gsize used = 0;
  gsize size = 0;
  char *data;

  append_lines (whole, text,
                format->line_ends != LW_LINE_ENDS_MIXED ? line_ends[format->line_ends] : NULL,
                NULL);
  for (guint i = G_N_ELEMENTS (escapes); i-- > 0;)
    g_string_replace (whole, escapes[i].in_text, escapes[i].in_file, 0);
  data = g_convert (whole->str, (gssize) whole->len, format->encoding, "UTF-8", &used, &size, NULL);
  if (data != NULL)
    return g_bytes_new_take (data, size);

  fail_at (whole->str, whole->str + used, format->encoding, error);
  return NULL;
}
