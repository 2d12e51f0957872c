#include "core/symbols/lw-source-text.h"

#include <string.h>

#include "core/base/lw-text-format.h"
#include "core/search/lw-spot.h"

static gboolean
is_name_byte (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

static const char *
find_name_start (const char *text, const char *p)
{
  while (p > text && is_name_byte (p[-1]))
    p--;
  return p;
}

static const char *
skip_space (const char *p)
{
  return p + strspn (p, " \t\r\n");
}

static const char *
skip_space_back (const char *text, const char *p)
{
  while (p > text && g_ascii_isspace (p[-1]))
    p--;
  return p;
}

static gboolean
follows (const char *text, const char *p, const char *sign)
{
  gsize length = strlen (sign);

  return (gsize) (p - text) >= length && strncmp (p - length, sign, length) == 0;
}

static const char *
skip_past (const char *p, const char *end)
{
  const char *found = strstr (p, end);

  return found != NULL ? found + strlen (end) : p + strlen (p);
}

/* One that is not closed ends with its line. */
static const char *
skip_literal (const char *p)
{
  char quote = *p++;

  for (; *p != '\0' && *p != quote && *p != '\n'; p++)
    p += *p == '\\' && p[1] != '\0';
  return p + (*p == quote);
}

/* Passes a comment, a literal, a name, a number or one other byte. */
static const char *
skip_token (const char *p)
{
  const char *start = p;

  if (p[0] == '/' && p[1] == '/')
    return p + strcspn (p, "\r\n");
  if (p[0] == '/' && p[1] == '*')
    return skip_past (p + 2, "*/");
  if (strncmp (p, "R\"(", 3) == 0)
    return skip_past (p, ")\"");
  if (*p == '"' || *p == '\'')
    return skip_literal (p);
  while (is_name_byte (*p) || (*p == '\'' && g_ascii_isdigit (*start)))
    p++;
  return p > start ? p : p + 1;
}

static gboolean
parse_include (LwReference *self, const char *line)
{
  const char *p = line + strspn (line, " \t");

  if (*p++ != '#' || !g_str_has_prefix (p += strspn (p, " \t"), "include"))
    return FALSE;
  p += strlen ("include");
  p += strspn (p, " \t");
  if (*p != '"' && *p != '<')
    return FALSE;

  self->start = p + 1;
  self->name = g_strndup (self->start, strcspn (self->start, "\">\r\n"));
  self->is_include = TRUE;
  return TRUE;
}

static gboolean
parse_name (LwReference *self, const char *text, const char *cursor)
{
  const char *before;

  self->start = find_name_start (text, cursor);
  if (!is_name_byte (*self->start) || g_ascii_isdigit (*self->start))
    return FALSE;
  self->name = g_strndup (self->start, (gsize) (skip_token (self->start) - self->start));

  self->is_call = strchr ("(<", *skip_space (skip_token (self->start))) != NULL;
  before = skip_space_back (text, self->start);
  /* The full stop that ends the line above is most likely a comment's. */
  self->is_member = follows (text, self->start, ".") || follows (text, before, "->");
  if (follows (text, before, "::"))
    {
      const char *end = before - strlen ("::");
      const char *start = find_name_start (text, end);

      self->qualifier = start < end ? g_strndup (start, (gsize) (end - start)) : NULL;
      /* As in “Box<int>::size”. */
      self->is_member = follows (text, end, ">");
    }
  return TRUE;
}

gboolean
lw_reference_parse (LwReference *self, const char *text, int line, int column)
{
  const char *start = lw_source_find_line (text, line);
  const char *cursor = start + MIN ((gsize) column, strcspn (start, "\r\n"));

  *self = (LwReference){ .line = line };
  if (!parse_include (self, start) && !parse_name (self, text, cursor))
    return FALSE;
  self->column = (int) (self->start - start);
  return TRUE;
}

void
lw_reference_clear (LwReference *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->qualifier, g_free);
}

const char *
lw_source_find_name (const char *text, const char *name, int *line, gboolean looks_up)
{
  const char *next_line = lw_text_skip_line (text);
  gsize length = strlen (name);
  const char *best = NULL;
  int best_line = *line;
  int number = 1;

  for (const char *p = text, *end; *p != '\0' && (best == NULL || best_line < *line); p = end)
    {
      end = skip_token (p);
      for (; p >= next_line; number++)
        next_line = lw_text_skip_line (next_line);
      if ((gsize) (end - p) == length && strncmp (p, name, length) == 0 &&
          (looks_up || number >= *line) &&
          (best == NULL || (number > best_line && number - *line <= *line - best_line)))
        {
          best = p;
          best_line = number;
        }
    }
  *line = best_line;
  return best;
}

/* What is declared in parentheses lasts through the statement or the block that follows them. */
gboolean
lw_source_is_in_scope (const char *declaration, const char *use)
{
  gboolean has_left_parentheses = FALSE;
  int parentheses = 0;
  int braces = 0;

  for (const char *p = declaration; p < use; p = skip_token (p))
    {
      parentheses += (*p == '(') - (*p == ')');
      braces += (*p == '{') - (*p == '}');
      if (parentheses < 0)
        {
          has_left_parentheses = TRUE;
          parentheses = 0;
        }
      if (braces < 0 || (has_left_parentheses && braces == 0 && parentheses == 0 &&
                         (*p == ';' || (*p == '}' && p[1] != ',' && strncmp (p, "} {", 3) != 0))))
        return FALSE;
    }
  return declaration <= use;
}

gboolean
lw_source_is_prototype (const char *name)
{
  const char *p = *name != '\0' ? skip_token (name) : name;

  if (*skip_space (p) != '(')
    return FALSE;
  while (strchr (";{", *p) == NULL)
    p = skip_token (p);
  return *p == ';';
}
