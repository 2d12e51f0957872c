#include "core/base/lw-words.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"

/* A byte from 0x80 up that is not part of UTF-8 is written as this private character plus itself.
 */
#define RAW_BYTE_BASE 0xef00

GStrv
lw_words_split (const char *line, GError **error)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autoptr (GString) word = g_string_new (NULL);

  for (const char *p = line; *(p += strspn (p, " \t\r\n")) != '\0';)
    {
      char quote = '\0';

      g_string_truncate (word, 0);
      for (; *p != '\0' && (quote != '\0' || strchr (" \t\r\n", *p) == NULL); p++)
        if (*p == quote)
          quote = '\0';
        else if (quote == '\0' && (*p == '"' || *p == '\''))
          quote = *p;
        else if (*p == '\\' && p[1] != '\0' &&
                 (quote == '\0' || (quote == '"' && strchr ("\"\\$`", p[1]) != NULL)))
          g_string_append_c (word, *++p);
        else
          g_string_append_c (word, *p);

      if (quote != '\0')
        {
          lw_fail (error, LW_ERROR_SYNTAX, _ ("The quote %c is not closed."), quote);
          return NULL;
        }
      g_strv_builder_add (words, word->str);
    }
  return g_strv_builder_end (words);
}

char *
lw_words_join (char **words)
{
  GString *line = g_string_new (NULL);

  for (guint i = 0; words != NULL && words[i] != NULL; i++)
    {
      gboolean is_plain = *words[i] != '\0' && strpbrk (words[i], " \t\r\n\"'\\") == NULL;
      g_autofree char *word = is_plain ? g_strdup (words[i]) : g_shell_quote (words[i]);

      g_string_append_printf (line, "%s%s", i > 0 ? " " : "", word);
    }
  return g_string_free (line, FALSE);
}

char *
lw_bytes_decode (const char *data, gsize size, GError **error)
{
  g_autofree char *converted = NULL;
  GString *text;

  if (size >= 2 && (memcmp (data, "\xff\xfe", 2) == 0 || memcmp (data, "\xfe\xff", 2) == 0))
    data = converted = g_convert (data, (gssize) size, "UTF-8", "UTF-16", NULL, &size, NULL);
  if (size > 0 && (data == NULL || memchr (data, '\0', size) != NULL))
    {
      lw_fail (error, LW_ERROR_SYNTAX, _ ("The text is not UTF-8. Save the file as UTF-8."));
      return NULL;
    }

  text = g_string_sized_new (size);
  for (gsize i = size >= 3 && memcmp (data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size; i++)
    if (data[i] != '\r')
      g_string_append_c (text, data[i]);
    else if (i + 1 == size || data[i + 1] != '\n')
      g_string_append_c (text, '\n');
  return g_string_free (text, FALSE);
}

static gboolean
is_raw_byte (gunichar c)
{
  return c >= RAW_BYTE_BASE + 0x80 && c <= RAW_BYTE_BASE + 0xff;
}

char *
lw_bytes_to_text (const char *bytes)
{
  GString *text = g_string_new (NULL);

  while (*bytes != '\0')
    {
      gunichar c = g_utf8_get_char_validated (bytes, -1);

      if (!g_unichar_validate (c) || is_raw_byte (c))
        c = RAW_BYTE_BASE + (guchar) *bytes++;
      else
        bytes = g_utf8_next_char (bytes);
      g_string_append_unichar (text, c);
    }
  return g_string_free (text, FALSE);
}

char *
lw_bytes_from_text (const char *text)
{
  GString *bytes = g_string_new (NULL);

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      if (is_raw_byte (c))
        g_string_append_c (bytes, (char) (c - RAW_BYTE_BASE));
      else
        g_string_append_unichar (bytes, c);
    }
  return g_string_free (bytes, FALSE);
}

char *
lw_bytes_make_visible (const char *bytes)
{
  g_autofree char *text = g_utf8_make_valid (bytes, -1);
  GString *visible = g_string_new (NULL);

  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c == '\n')
        g_string_append (visible, " ⏎ ");
      else if (c == ' ' ? p[1] != ' ' : g_unichar_isgraph (c) && !g_unichar_isspace (c))
        g_string_append_unichar (visible, c);
      else if (c == ' ')
        g_string_append (visible, "·");
      else
        g_string_append_printf (visible, "<U+%04X>", c);
    }
  return g_string_free (visible, FALSE);
}

char *
lw_word_quote (const char *word)
{
  gsize plain = strspn (word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_./:,+-");

  return plain > 0 && word[plain] == '\0' ? g_strdup (word) : g_shell_quote (word);
}
