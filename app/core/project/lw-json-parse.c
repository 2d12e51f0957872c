/* JSON as people write it: with comments, trailing commas and a byte order mark. json-glib does the
 * parsing, after a pass that removes those and refuses what it would misread or crash on. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/project/lw-json.h"

typedef struct
{
  char *text;
  char *at;
  gboolean has_comments;
} Scanner;

static gboolean
fail_at (const char *text, const char *at, const char *cause, GError **error)
{
  int line = 1;

  for (const char *p = text; p < at; p++)
    line += *p == '\n';
  return lw_fail (error, LW_ERROR_SYNTAX, _ ("Line %d: %s"), line, cause);
}

/* Windows PowerShell and Notepad write UTF-16. */
static char *
decode (const char *data, gsize size, GError **error)
{
  g_autofree char *converted = NULL;
  char *text;

  if (size >= 2 && (memcmp (data, "\xff\xfe", 2) == 0 || memcmp (data, "\xfe\xff", 2) == 0))
    {
      data = converted = g_convert (data, (gssize) size, "UTF-8", "UTF-16", NULL, &size, error);
      if (data == NULL)
        return NULL;
    }
  if (size > 0 && memchr (data, '\0', size) != NULL)
    {
      fail_at (data, memchr (data, '\0', size),
               _ ("The text is not UTF-8. Save the file as UTF-8."), error);
      return NULL;
    }

  text = g_strndup (size > 0 ? data : "", size);
  if (g_str_has_prefix (text, "\xef\xbb\xbf"))
    memset (text, ' ', 3);
  for (char *p = text; (p = strchr (p, '\r')) != NULL; p++)
    *p = p[1] == '\n' ? ' ' : '\n';
  return text;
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
        return fail_at (s->text, s->at, _ ("A string lacks its closing quote."), error);
      if (length == 0)
        return fail_at (s->text, s->at, _ ("A string has a bad escape. Write a backslash as \\\\."),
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

      s->has_comments |= *s->at == '/';
      for (; s->at < end; s->at++)
        *s->at = *s->at == '\n' ? '\n' : ' ';
    }
}

static gboolean
is_literal (const char *word)
{
  static GRegex *regex;

  if (regex == NULL)
    regex = g_regex_new ("^(true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?)$",
                         G_REGEX_RAW, 0, NULL);
  /* An infinity could not be written again. */
  return g_regex_match (regex, word, 0, NULL) && isfinite (g_ascii_strtod (word, NULL));
}

static gboolean
skip_literal (Scanner *s, GError **error)
{
  gsize length = strcspn (s->at, " \t\n,:]}/");
  g_autofree char *word = g_utf8_make_valid (s->at, (gssize) CLAMP (length, 1, 40));
  g_autofree char *cause = NULL;

  if (is_literal (word) && length <= 40)
    {
      s->at += length;
      return TRUE;
    }
  cause =
      *s->at == '\0'
          ? g_strdup (_ ("The file ends too early."))
          : g_strdup_printf (_ ("“%s” is not a value. Text goes in straight double quotes."), word);
  return fail_at (s->text, s->at, cause, error);
}

static gboolean
skip_key (Scanner *s, GError **error)
{
  if (*s->at != '"')
    return fail_at (s->text, s->at, _ ("A name in double quotes is expected."), error);
  if (!skip_string (s, error))
    return FALSE;
  skip_blanks (s);
  if (*s->at != ':')
    return fail_at (s->text, s->at, _ ("A colon is missing."), error);
  s->at++;
  skip_blanks (s);
  return TRUE;
}

static gboolean
skip_value (Scanner *s, guint depth, GError **error)
{
  char closer = *s->at == '{' ? '}' : ']';
  char *comma = NULL;

  if (*s->at == '"')
    return skip_string (s, error);
  if (*s->at != '{' && *s->at != '[')
    return skip_literal (s, error);
  if (depth == LW_JSON_MAX_DEPTH)
    return fail_at (s->text, s->at, _ ("The values are nested too deeply."), error);

  s->at++;
  for (skip_blanks (s); *s->at != closer; skip_blanks (s))
    {
      if (*s->at == '\0')
        return fail_at (s->text, s->at, _ ("The file ends too early."), error);
      if ((closer == '}' && !skip_key (s, error)) || !skip_value (s, depth + 1, error))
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

/* Reads a document whose root is an object. @has_comments may be NULL. */
JsonObject *
lw_json_parse (const char *data, gsize size, gboolean *has_comments, GError **error)
{
  g_autofree char *text = NULL;
  g_autoptr (JsonNode) root = NULL;
  Scanner scanner;

  if (size > LW_JSON_MAX_SIZE)
    {
      lw_fail (error, LW_ERROR_SYNTAX, _ ("The file is larger than %d MiB."),
               LW_JSON_MAX_SIZE >> 20);
      return NULL;
    }

  text = decode (data, size, error);
  scanner = (Scanner){ text, text, FALSE };
  if (text == NULL || !skip_document (&scanner, error) ||
      (root = json_from_string (text, error)) == NULL)
    return NULL;
  if (has_comments != NULL)
    *has_comments = scanner.has_comments;
  return json_node_dup_object (root);
}
