#include "core/array/lw-shape.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"

#define OPENERS "([{"
#define CLOSERS ")]}"
#define BYTES " bytes"

/* What libraries print before the numbers. */
#define LABEL "^(?:shape\\s*[=:]\\s*|(?:torch\\.Size|TensorShape|array)(?=\\(\\[))"
/* "4 × 32", "4x32" and "n x m", but not "0x32" or "x * 2". */
#define TIMES "×|(?:\\b|\\G)[1-9][0-9]*\\K[xX]|(?<=[\\w)\\]])\\s+[xX]\\s+(?=[\\w(])"

static int
get_depth_change (char c)
{
  return (strchr (OPENERS, c) != NULL) - (strchr (CLOSERS, c) != NULL);
}

/* At the commas outside all brackets. One at the end, as in "128,", starts no part. */
static GStrv
split_at_commas (const char *text)
{
  g_autofree char *lines = g_strstrip (g_strdelimit (g_strdup (text), "\r\n", ' '));
  int depth = 0;

  for (char *p = lines; *p != '\0'; p++)
    {
      depth += get_depth_change (*p);
      if (*p == ',' && depth == 0)
        *p = p[1] != '\0' ? '\n' : ' ';
    }
  return g_strsplit (lines, "\n", -1);
}

/* Whether the first bracket closes at the very end. */
static gboolean
is_enclosed (const char *text)
{
  const char *opener = *text != '\0' ? strchr (OPENERS, *text) : NULL;
  const char *p = text;

  for (int depth = opener != NULL; depth > 0; depth += get_depth_change (*p))
    if (*++p == '\0')
      return FALSE;
  return opener != NULL && *p == CLOSERS[opener - OPENERS] && p[1] == '\0';
}

/* Adds the items of @text to @parts. FALSE if it is not a list, but one expression. */
static gboolean
add_items (GPtrArray *parts, const char *text)
{
  g_autoptr (GRegex) label = g_regex_new (LABEL, 0, 0, NULL);
  g_autofree char *unlabelled = g_regex_replace_literal (label, text, -1, 0, "", 0, NULL);
  char *inside = unlabelled;
  gboolean is_list = FALSE;
  g_auto (GStrv) items = NULL;

  while (is_enclosed (g_strstrip (inside)))
    {
      is_list |= *inside != '(';
      inside[strlen (inside) - 1] = '\0';
      inside++;
    }

  if (is_list && lw_text_matches (inside, "^[0-9 ]+$"))
    items = g_regex_split_simple (" +", inside, 0, 0);
  else if (strchr (inside, ',') != NULL)
    items = split_at_commas (inside);
  else
    items = g_regex_split_simple (TIMES, inside, 0, 0);

  if (items[0] == NULL)
    g_ptr_array_add (parts, g_strdup (""));
  for (guint i = 0; items[i] != NULL; i++)
    g_ptr_array_add (parts, g_strdup (g_strstrip (items[i])));
  return is_list || g_strv_length (items) > 1 || g_str_has_suffix (inside, ",");
}

/* C++ would throw away all that comes before a comma, unless that separates the arguments of a
 * call. */
static gboolean
has_comma_operator (const char *text)
{
  g_autoptr (GString) in_call = g_string_new ("n"); /* a letter for each open bracket */
  char last = ' ';

  for (const char *p = text; *p != '\0'; p++)
    {
      if (get_depth_change (*p) > 0)
        g_string_append_c (in_call, *p == '(' && g_ascii_isalpha (last) ? 'y' : 'n');
      else if (get_depth_change (*p) < 0 && in_call->len > 1)
        g_string_truncate (in_call, in_call->len - 1);
      else if (*p == ',' && in_call->str[in_call->len - 1] == 'n')
        return TRUE;
      if (*p != ' ')
        last = *p;
    }
  return FALSE;
}

static gboolean
check_parts (const GPtrArray *parts, GError **error)
{
  for (guint i = 0; i < parts->len; i++)
    {
      const char *part = g_ptr_array_index (parts, i);

      if (*part == '\0')
        return lw_fail (error, LW_ERROR_SYNTAX, _ ("Part of the shape is empty."));
      if (has_comma_operator (part))
        return lw_fail (error, LW_ERROR_SYNTAX,
                        _ ("“%s” in the shape has a comma where one number is expected."), part);
      /* The end of "1,024", which C++ would read as 20. */
      if (lw_text_matches (part, "^0[0-9]+$"))
        return lw_fail (error, LW_ERROR_SYNTAX,
                        _ ("“%s” in the shape starts with a zero. Write numbers without leading "
                           "zeros and without commas between their digits."),
                        part);
    }
  return TRUE;
}

static gboolean
take_parts (LwShape *self, GStrv parts)
{
  gboolean is_list;

  if (*parts == NULL)
    return FALSE;
  if (!add_items (self->extents, *parts++) && *parts != NULL && add_items (self->extents, *parts++))
    return FALSE;
  if (*parts == NULL)
    return TRUE;

  self->is_in_bytes = g_str_has_suffix (g_strchomp (*parts), BYTES);
  if (self->is_in_bytes)
    *strrchr (*parts, ' ') = '\0';
  is_list = add_items (self->strides, *parts++);
  return *parts == NULL &&
         (is_list ? self->strides->len == self->extents->len : self->extents->len > 1);
}

gboolean
lw_shape_parse (LwShape *self, const char *text, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_auto (GStrv) parts = split_at_commas (valid);

  *self =
      (LwShape){ g_ptr_array_new_with_free_func (g_free), g_ptr_array_new_with_free_func (g_free) };
  if (strlen (text) > LW_SHAPE_MAX_LENGTH)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The shape is longer than %d bytes."),
                    LW_SHAPE_MAX_LENGTH);
  if (!take_parts (self, parts))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("A shape is “count”, “rows, columns”, “rows, columns, stride”, or "
                       "dimensions in brackets, such as “(2, 3, 4)”."));
  return check_parts (self->extents, error) && check_parts (self->strides, error);
}

void
lw_shape_clear (LwShape *self)
{
  g_clear_pointer (&self->extents, g_ptr_array_unref);
  g_clear_pointer (&self->strides, g_ptr_array_unref);
}

GStrv
lw_slice_split (const char *text)
{
  g_autofree char *inside = *text == '[' && is_enclosed (text)
                                ? g_strndup (text + 1, strlen (text) - 2)
                                : g_strdup (text);

  return split_at_commas (inside);
}
