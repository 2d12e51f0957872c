/* JSON as people write it: with comments, trailing commas and a byte order mark. json-glib does the
 * parsing, after a pass that removes those and refuses what it would misread or crash on. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-json.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"

#define MAX_PATH_LENGTH 256

typedef struct
{
  char *text;
  char *at;
  LwJsonReading *reading;
  GString *result; /* the text up to copied, with its numbers in quotes if that was asked for */
  const char *copied;
  GString *path; /* of the value that is next */
  const char *counted;
  int line; /* at counted */
} Scanner;

static int
count_lines (const char *from, const char *to)
{
  int count = 0;

  for (const char *p = from; p < to; p++)
    count += *p == '\n';
  return count;
}

static gboolean
fail_at (const char *text, const char *at, const char *cause, GError **error)
{
  return lw_fail (error, LW_ERROR_SYNTAX, _ ("Line %d: %s"), count_lines (text, at) + 1, cause);
}

/* The code unit of the \uXXXX at @escape, or 0. */
static guint
read_unit (const char *escape)
{
  guint unit = 0;

  if (!g_str_has_prefix (escape, "\\u"))
    return 0;
  for (guint i = 2; i < 6; i++)
    {
      if (!g_ascii_isxdigit (escape[i]))
        return 0;
      unit = unit * 16 + (guint) g_ascii_xdigit_value (escape[i]);
    }
  return unit;
}

/* 0 if it stands for no character. */
static guint
measure_escape (const char *escape)
{
  guint unit = read_unit (escape);

  if (escape[1] != '\0' && strchr ("\"\\/bfnrt", escape[1]) != NULL)
    return 2;
  if (unit >> 10 == 0xd800 >> 10)
    return read_unit (escape + 6) >> 10 == 0xdc00 >> 10 ? 12 : 0;
  return unit == 0 || unit >> 10 == 0xdc00 >> 10 ? 0 : 6;
}

static gboolean
skip_string (Scanner *s, GError **error)
{
  for (s->at++; *s->at != '"';)
    {
      guint length = *s->at == '\\' ? measure_escape (s->at) : 1;

      if (*s->at == '\0' || *s->at == '\n')
        return fail_at (s->text, s->at, _ ("A string is missing its closing quote."), error);
      if (length == 0)
        return fail_at (s->text, s->at,
                        _ ("A string has an invalid escape sequence. Write a backslash as \\\\."),
                        error);
      s->at += length;
    }
  s->at++;
  return TRUE;
}

/* Comments become spaces, so that lines keep their numbers. An open one is left as an error. */
static void
skip_blanks (Scanner *s)
{
  for (;;)
    {
      const char *end;

      s->at += strspn (s->at, " \t\n");
      if (g_str_has_prefix (s->at, "//"))
        end = s->at + strcspn (s->at, "\n");
      else if (g_str_has_prefix (s->at, "/*") && (end = strstr (s->at + 2, "*/")) != NULL)
        end += 2;
      else if (g_str_has_prefix (s->at, "\xc2\xa0")) /* pasted from a web page */
        end = s->at + 2;
      else
        return;

      s->reading->has_comments |= *s->at == '/';
      for (; s->at < end; s->at++)
        *s->at = *s->at == '\n' ? '\n' : ' ';
    }
}

static gboolean
is_literal (const char *word)
{
  /* An infinity could not be written again. */
  return lw_text_matches (word, "^(true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?)$") &&
         isfinite (g_ascii_strtod (word, NULL));
}

/* What lies before a value is final: its comments and trailing commas are gone. */
static void
quote_number (Scanner *s, const char *number)
{
  g_string_append_len (s->result, s->copied, s->at - s->copied);
  g_string_append_printf (s->result, "\"%s\"", number);
  s->copied = s->at + strlen (number);
}

static gboolean
skip_literal (Scanner *s, GError **error)
{
  gsize length = strcspn (s->at, " \t\n,:]}/");
  g_autofree char *word = g_utf8_make_valid (s->at, (gssize) CLAMP (length, 1, 40));
  g_autofree char *cause = NULL;

  if (is_literal (word) && length <= 40)
    {
      if (s->reading->numbers_are_text && !g_ascii_isalpha (*word))
        quote_number (s, word);
      s->at += length;
      return TRUE;
    }
  cause =
      *s->at == '\0'
          ? g_strdup (_ ("The file ends too early."))
          : g_strdup_printf (_ ("“%s” is not a value. Text goes in straight double quotes."), word);
  return fail_at (s->text, s->at, cause, error);
}

/* @keys has those that its object has had so far. */
static gboolean
skip_key (Scanner *s, GHashTable *keys, GError **error)
{
  const char *start = s->at;
  g_autofree char *key = NULL;

  if (*s->at != '"')
    return fail_at (s->text, s->at, _ ("A name in double quotes is expected."), error);
  if (!skip_string (s, error))
    return FALSE;

  key = g_utf8_make_valid (start + 1, s->at - start - 2);
  g_string_append (s->path, key);
  if (s->reading->notes != NULL && !g_hash_table_add (keys, g_strdup (key)))
    g_ptr_array_add (
        s->reading->notes,
        g_strdup_printf (_ ("“%s” is given twice; only the last value is used."), key));
  skip_blanks (s);
  if (*s->at != ':')
    return fail_at (s->text, s->at, _ ("A colon is missing."), error);
  s->at++;
  skip_blanks (s);
  return TRUE;
}

static void
note_line (Scanner *s)
{
  s->line += count_lines (s->counted, s->at);
  s->counted = s->at;
  if (s->reading->lines != NULL && s->path->len <= MAX_PATH_LENGTH)
    g_hash_table_insert (s->reading->lines, g_strdup (s->path->str), GINT_TO_POINTER (s->line));
}

static gboolean
skip_value (Scanner *s, guint depth, GError **error)
{
  gsize path_length = s->path->len;
  guint count = 0;
  char closer = *s->at == '{' ? '}' : ']';
  char *comma = NULL;
  g_autoptr (GHashTable) keys = NULL;

  note_line (s);
  if (*s->at == '"')
    return skip_string (s, error);
  if (*s->at != '{' && *s->at != '[')
    return skip_literal (s, error);
  if (depth == LW_JSON_MAX_DEPTH)
    return fail_at (s->text, s->at, _ ("The values are nested too deeply."), error);

  keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  s->at++;
  for (skip_blanks (s); *s->at != closer; skip_blanks (s))
    {
      if (*s->at == '\0')
        return fail_at (s->text, s->at, _ ("The file ends too early."), error);
      g_string_append_c (g_string_truncate (s->path, path_length), '/');
      if (closer == ']')
        g_string_append_printf (s->path, "%u", count++);
      if ((closer == '}' && !skip_key (s, keys, error)) || !skip_value (s, depth + 1, error))
        return FALSE;
      skip_blanks (s);
      comma = *s->at == ',' ? s->at++ : NULL;
      if (comma == NULL && *s->at != closer && *s->at != '\0')
        return fail_at (s->text, s->at, _ ("A comma or a closing bracket is missing."), error);
    }

  if (comma != NULL)
    *comma = ' ';
  s->at++;
  return TRUE;
}

static gboolean
skip_document (Scanner *s, GError **error)
{
  const char *end;

  skip_blanks (s);
  if (*s->at != '{')
    return fail_at (s->text, s->at,
                    *s->at == '\0' ? _ ("The file is empty.") : _ ("The file must start with “{”."),
                    error);
  if (!skip_value (s, 0, error))
    return FALSE;
  skip_blanks (s);
  if (*s->at != '\0')
    return fail_at (s->text, s->at, _ ("There is text after the last “}”."), error);

  /* Only now, as the encoding of a comment does not matter. */
  return g_utf8_validate (s->text, -1, &end) ||
         fail_at (s->text, end, _ ("The text is not UTF-8. Save the file as UTF-8."), error);
}

JsonObject *
lw_json_parse (const char *data, gsize size, LwJsonReading *reading, GError **error)
{
  g_autofree char *text = NULL;
  g_autoptr (JsonNode) root = NULL;
  g_autoptr (GString) result = g_string_new (NULL);
  g_autoptr (GString) path = g_string_new (NULL);
  LwJsonReading unused = { 0 };
  Scanner scanner;

  if (size > LW_JSON_MAX_SIZE)
    {
      lw_fail (error, LW_ERROR_SYNTAX, _ ("The file is larger than %d MiB."),
               LW_JSON_MAX_SIZE >> 20);
      return NULL;
    }

  text = lw_bytes_decode (data, size, error);
  scanner =
      (Scanner){ text, text, reading != NULL ? reading : &unused, result, text, path, text, 1 };
  if (text == NULL || !skip_document (&scanner, error))
    return NULL;
  root = json_from_string (g_string_append (result, scanner.copied)->str, error);
  return root != NULL ? json_node_dup_object (root) : NULL;
}
