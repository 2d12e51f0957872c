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

/* The length of the string that opens at @quote, with its escapes; -1 if it has no end. */
static gssize
measure_string (const char *quote)
{
  const char *p = quote + 1;

  for (p += strcspn (p, "\"\\"); *p != '"'; p += strcspn (p, "\"\\"))
    {
      if (*p == '\0' || p[1] == '\0')
        return -1;
      p += 2;
    }
  return p - quote - 1;
}

/* For a string that has been measured. @text has room for that many bytes and a terminator. */
static char *
parse_string (const char **cursor, char *text)
{
  const char *p = *cursor + 1;
  char *end = text;

  while (*p != '"')
    if (*p++ == '\\')
      *end++ = parse_escape (&p);
    else
      *end++ = p[-1];

  *end = '\0';
  *cursor = p + 1;
  return text;
}

static gboolean parse_children (const char **cursor, LwMiValue *parent, char closer, guint depth);

/* The name is optional everywhere, which accepts the malformed script={"a","b"} of mi3 and the
 * nameless breakpoint locations of mi2. A value is one block of memory with its name and text. */
static LwMiValue *
parse_item (const char **cursor, guint depth)
{
  const char *name = *cursor;
  gsize name_size = strcspn (name, "=\"{}[],") + 1;
  g_autoptr (LwMiValue) value = NULL;
  gssize length;
  char opener;

  if (name[name_size - 1] != '=')
    name_size = 0;
  *cursor += name_size;
  opener = **cursor;
  length = opener == '"' ? measure_string (*cursor) : 0;
  if (length < 0)
    return NULL;

  value = g_malloc (sizeof (LwMiValue) + name_size + (gsize) length + 1);
  *value = (LwMiValue){ 0 };
  if (name_size > 0)
    {
      value->name = memcpy (value + 1, name, name_size);
      value->name[name_size - 1] = '\0';
    }
  if (opener == '"')
    {
      value->text = parse_string (cursor, (char *) (value + 1) + name_size);
      return g_steal_pointer (&value);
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
  parent->children = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_mi_value_unref);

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
    g_clear_pointer (&record->results, lw_mi_value_unref);
}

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
  else if (p == line && *p != '\0' && strchr ("~@&", *p) != NULL && p[1] == '"' &&
           measure_string (p + 1) >= 0)
    {
      p++;
      record->text = parse_string (&p, g_malloc (strlen (p)));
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
  g_clear_pointer (&self->results, lw_mi_value_unref);
  g_free (self);
}
