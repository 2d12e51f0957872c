#include "core/values/lw-type.h"

#include <string.h>

#include "core/values/lw-token.h"

gboolean
lw_substitute_type_find (const char *name, LwSubstituteType *substitute)
{
  static const char *const vectors[][2] = {
    { "char", "signed char" },
    { "uchar", "unsigned char" },
    { "short", "short" },
    { "ushort", "unsigned short" },
    { "int", "int" },
    { "uint", "unsigned int" },
    { "long", "long" },
    { "ulong", "unsigned long" },
    { "longlong", "long long" },
    { "ulonglong", "unsigned long long" },
    { "float", "float" },
    { "double", "double" },
  };
  LwNumberType number = lw_number_type_from_c_name (name);
  gsize stem = strcspn (name, "1234");

  *substitute = (LwSubstituteType){ 0 };
  if (lw_number_type_is_float (number) && lw_number_type_get_size (number) <= 2)
    {
      substitute->carrier =
          lw_number_type_get_size (number) == 2 ? "unsigned short" : "unsigned char";
      substitute->number = number;
    }

  for (guint i = 0; i < G_N_ELEMENTS (vectors) && stem + 1 == strlen (name); i++)
    if (strlen (vectors[i][0]) == stem && g_str_has_prefix (name, vectors[i][0]))
      {
        substitute->carrier = vectors[i][1];
        substitute->length = (guint) (name[stem] - '0');
      }

  g_strlcpy (substitute->name, name, sizeof substitute->name);
  return substitute->carrier != NULL;
}

const char *
lw_type_find_builtin (const char *name)
{
  static const char *const typedefs[][2] = {
    { "int8_t", "signed char" }, { "uint8_t", "unsigned char" },
    { "int16_t", "short" },      { "uint16_t", "unsigned short" },
    { "int32_t", "int" },        { "uint32_t", "unsigned int" },
    { "int64_t", "long" },       { "uint64_t", "unsigned long" },
    { "intptr_t", "long" },      { "uintptr_t", "unsigned long" },
    { "ptrdiff_t", "long" },     { "size_t", "unsigned long" },
  };

  if (g_str_has_prefix (name, "std::"))
    name += strlen ("std::");
  for (guint i = 0; i < G_N_ELEMENTS (typedefs); i++)
    if (g_str_equal (name, typedefs[i][0]))
      return typedefs[i][1];
  return NULL;
}

static gsize
word_length (const char *p)
{
  gsize length = *p == '@';

  while (g_ascii_isalnum (p[length]) || p[length] == '_')
    length++;
  return length;
}

static gboolean
is_word (const char *p, const char *word)
{
  return word_length (p) == strlen (word) && g_str_has_prefix (p, word);
}

static char *
remove_words (const char *type, gboolean qualifiers_too)
{
  GString *result = g_string_new (NULL);
  int depth = 0;

  for (const char *p = type; *p != '\0';)
    {
      gsize length = MAX (word_length (p), 1);
      gboolean is_qualifier = is_word (p, "const") || is_word (p, "volatile") ||
                              is_word (p, "restrict") || is_word (p, "__restrict__");

      depth += (*p == '<') - (*p == '>');
      if (*p == '@' || (qualifiers_too && is_qualifier && depth == 0))
        {
          length += p[length] == ' ';
          if (p[length] == '*' && g_str_has_suffix (result->str, "* "))
            g_string_truncate (result, result->len - 1);
        }
      else
        g_string_append_len (result, p, (gssize) length);
      p += length;
    }
  return g_strstrip (g_string_free (result, FALSE));
}

char *
lw_type_without_spaces (const char *type)
{
  return remove_words (type, FALSE);
}

char *
lw_name_mangle (const char *name)
{
  g_auto (GStrv) parts = g_strsplit (name, "::", -1);
  GString *mangled = g_string_new ("_ZN");

  for (guint i = 0; parts[i] != NULL; i++)
    if (*parts[i] != '\0')
      g_string_append_printf (mangled, "%zu%s", strlen (parts[i]), parts[i]);
  return g_string_free (g_string_append_c (mangled, 'E'), FALSE);
}

char *
lw_name_quote (const char *name)
{
  const char *last = strrchr (name, ':') != NULL ? strrchr (name, ':') + 1 : name;

  if (!lw_word_is_among (last, strlen (last),
                         "abs fabs ceil floor fmod isnan isinf isfinite creal cimag"))
    return g_strdup (name);
  return g_strdup_printf ("%.*s'%s '", (int) (last - name), name, last);
}

char *
lw_name_demangle (const char *text)
{
  const char *start = strstr (text, "_ZN");
  g_autoptr (GString) plain = NULL;
  char *p;

  if (start == NULL)
    return g_strdup (text);

  plain = g_string_new_len (text, start - text);
  for (p = (char *) start + strlen ("_ZN"); g_ascii_isdigit (*p);)
    {
      guint64 length = g_ascii_strtoull (p, &p, 10);

      if (length >= strlen (p))
        return g_strdup (text);
      g_string_append_len (plain, p, (gssize) length);
      p += length;
      g_string_append (plain, *p == 'E' ? "" : "::");
    }
  return *p == 'E' ? g_strconcat (plain->str, p + 1, NULL) : g_strdup (text);
}

char *
lw_type_as_in_source (const char *type)
{
  static const char *const rewrites[][2] = {
    { "\\b(std::|thrust::|cooperative_groups::)(__cxx11|__v?\\d+|THRUST_\\w+_NS)::", "\\1" },
    { ", thrust::device_allocator(<(?:[^<>]++|(?1))*>) ?", "" },
    { ", std::(allocator|char_traits|less|hash|equal_to|default_delete)(<(?:[^<>]++|(?2))*>) ?",
      "" },
    { "std::basic_string<char>", "std::string" },
    { " >", ">" },
  };
  static GRegex *patterns[G_N_ELEMENTS (rewrites)];
  g_autofree char *bare = lw_type_without_spaces (type);
  char *text = lw_name_demangle (bare);

  for (guint i = 0; i < G_N_ELEMENTS (rewrites) && strstr (text, "::") != NULL; i++)
    {
      char *rewritten;

      if (patterns[i] == NULL)
        patterns[i] = g_regex_new (rewrites[i][0], G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
      rewritten = g_regex_replace (patterns[i], text, -1, 0, rewrites[i][1], 0, NULL);
      if (rewritten == NULL)
        break;
      g_free (text);
      text = rewritten;
    }
  return text;
}

char *
lw_type_unqualified (const char *type)
{
  return remove_words (type, TRUE);
}

/* The last '*' or '&' that belongs to the type itself, not to a template argument. */
static const char *
find_last_declarator (const char *type)
{
  const char *found = NULL;
  int depth = 0;

  for (const char *p = type; *p != '\0'; p++)
    {
      depth += (*p == '<') - (*p == '>');
      if (depth == 0 && (*p == '*' || *p == '&'))
        found = p;
      if (depth == 0 && *p == ')' && found != NULL)
        break;
    }
  return found;
}

static gboolean
has_declarator (const char *type, char declarator)
{
  const char *last = find_last_declarator (type);

  /* "int *[4]" is an array, and "int (*)[4]" a pointer. */
  return last != NULL && *last == declarator && last[strcspn (last, ")[")] != '[';
}

gboolean
lw_type_is_pointer (const char *type)
{
  return has_declarator (type, '*');
}

gboolean
lw_type_is_reference (const char *type)
{
  return has_declarator (type, '&');
}

char *
lw_type_dup_element (const char *type)
{
  char *name = lw_type_unqualified (type);
  int depth = 0;

  for (char *p = name; *p != '\0'; p++)
    {
      depth += (*p == '<') - (*p == '>');
      if (depth == 0 &&
          (strchr ("*&[", *p) != NULL || g_str_has_prefix (p, "(*") || g_str_has_prefix (p, "(&")))
        {
          *p = '\0';
          break;
        }
    }
  return g_strstrip (name);
}

static LwSpace
find_space (const char *from, const char *to)
{
  LwSpace space = LW_SPACE_NONE;

  for (const char *p = from; p < to; p++)
    {
      if (*p == '*')
        space = LW_SPACE_NONE;
      else if (*p == '@')
        {
          g_autofree char *name = g_strndup (p + 1, word_length (p) - 1);

          space = g_str_has_suffix (name, "global")     ? LW_SPACE_GLOBAL
                  : g_str_has_suffix (name, "register") ? LW_SPACE_REGISTER
                                                        : lw_space_from_name (name);
        }
    }
  return space;
}

LwSpace
lw_type_get_own_space (const char *type)
{
  return find_space (type, type + strlen (type));
}

LwSpace
lw_type_get_target_space (const char *type)
{
  return lw_type_is_pointer (type) ? find_space (type, find_last_declarator (type))
                                   : lw_type_get_own_space (type);
}

gboolean
lw_type_is_const (const char *type)
{
  const char *p = lw_type_is_pointer (type) ? find_last_declarator (type) : type;
  int depth = 0;

  for (; *p != '\0'; p += MAX (word_length (p), 1))
    {
      depth += (*p == '<') - (*p == '>');
      if (depth == 0 && is_word (p, "const"))
        return TRUE;
    }
  return FALSE;
}
