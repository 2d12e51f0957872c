#include "mi/lw-mi-record.h"

#include <string.h>

static char
parse_escape (const char **cursor)
{
  static const char letters[] = "abefnrtv";
  static const char codes[] = "\a\b\033\f\n\r\t\v";
  const char *letter = strchr (letters, **cursor);
  guint code = 0;

  if (**cursor < '0' || **cursor > '7')
    {
      (*cursor)++;
      if (letter != NULL)
        return codes[letter - letters];
      return (*cursor)[-1];
    }

  for (int i = 0; i < 3 && **cursor >= '0' && **cursor <= '7'; i++)
    code = code * 8 + (guint) (*(*cursor)++ - '0');
  return (char) code;
}

static char *
parse_string (const char **cursor)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *p = *cursor + 1;

  for (;;)
    {
      gsize plain = strcspn (p, "\"\\");

      g_string_append_len (text, p, (gssize) plain);
      p += plain;
      if (*p == '"')
        break;
      if (*p == '\0' || *++p == '\0')
        return NULL;
      g_string_append_c (text, parse_escape (&p));
    }

  *cursor = p + 1;
  return g_string_free (g_steal_pointer (&text), FALSE);
}

static gboolean parse_children (const char **cursor, LwMiValue *parent, char closer, guint depth);

/* The name is optional everywhere, which accepts the malformed script={"a","b"} of mi3 and the
 * nameless breakpoint locations of mi2. */
static LwMiValue *
parse_item (const char **cursor, guint depth)
{
  g_autoptr (LwMiValue) value = g_new0 (LwMiValue, 1);
  gsize name_length = strcspn (*cursor, "=\"{}[],");
  char opener;

  if ((*cursor)[name_length] == '=')
    {
      value->name = g_strndup (*cursor, name_length);
      *cursor += name_length + 1;
    }

  opener = **cursor;
  if (opener == '"')
    {
      value->text = parse_string (cursor);
      return value->text != NULL ? g_steal_pointer (&value) : NULL;
    }

  if ((opener != '{' && opener != '[') || depth >= LW_MI_MAX_DEPTH)
    return NULL;
  (*cursor)++;
  if (!parse_children (cursor, value, opener == '{' ? '}' : ']', depth + 1))
    return NULL;
  (*cursor)++;
  return g_steal_pointer (&value);
}

static gboolean
parse_children (const char **cursor, LwMiValue *parent, char closer, guint depth)
{
  parent->children = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_mi_value_free);

  while (**cursor != closer)
    {
      LwMiValue *child;

      if (**cursor == ',')
        (*cursor)++;
      child = parse_item (cursor, depth);
      if (child == NULL)
        return FALSE;
      g_ptr_array_add (parent->children, child);
    }
  return TRUE;
}

static void
parse_class_and_results (LwMiRecord *record, const char *p)
{
  gsize length = strcspn (p, ",");

  record->text = g_strndup (p, length);
  p += length;
  record->results = g_new0 (LwMiValue, 1);
  record->damaged = !parse_children (&p, record->results, '\0', 0);
  if (record->damaged)
    g_clear_pointer (&record->results, lw_mi_value_free);
}

/* Parses one line, given without its end. Never fails: what is not MI comes back as noise. */
LwMiRecord *
lw_mi_record_parse (const char *line)
{
  LwMiRecord *record = g_new0 (LwMiRecord, 1);
  const char *p = line + strspn (line, "0123456789");

  if (g_str_has_prefix (line, "(gdb)"))
    record->kind = LW_MI_PROMPT;
  else if (*p != '\0' && strchr ("^*=+", *p) != NULL && g_ascii_isalpha (p[1]))
    {
      record->kind = *p == '^' ? LW_MI_RESULT : *p == '*' ? LW_MI_EXEC : LW_MI_NOTIFY;
      record->token = p > line ? (guint) g_ascii_strtoull (line, NULL, 10) : 0;
      parse_class_and_results (record, p + 1);
    }
  else if (p == line && *p != '\0' && strchr ("~@&", *p) != NULL && p[1] == '"')
    {
      p++;
      record->text = parse_string (&p);
      if (record->text != NULL)
        record->kind = *line == '&' ? LW_MI_LOG : LW_MI_CONSOLE;
    }

  if (record->text == NULL)
    record->text = g_strdup (line);
  return record;
}

void
lw_mi_record_free (LwMiRecord *self)
{
  g_free (self->text);
  g_clear_pointer (&self->results, lw_mi_value_free);
  g_free (self);
}
