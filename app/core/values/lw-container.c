#include "core/values/lw-container.h"

#include <string.h>

#include "core/values/lw-type.h"

/* In the expressions, "#" is the container, and "%" its first template argument. */
typedef struct
{
  const char *library;
  const char *name;
  const char *start;
  const char *length; /* NULL for a smart pointer */
} Layout;

static const Layout layouts[] = {
  { "std", "vector", "(&*#._M_impl._M_start)", "(&*#._M_impl._M_finish - &*#._M_impl._M_start)" },
  { "std", "array", "#._M_elems", "(sizeof (#._M_elems) / sizeof (#._M_elems[0]))" },
  { "std", "shared_ptr", "(&*#._M_ptr)", NULL },
  { "std", "unique_ptr", "#._M_t._M_t.std::_Head_base<0, % *, false>::_M_head_impl", NULL },
  { "thrust", "device_vector", "#.m_storage.m_begin.m_iterator.m_iterator", "#.m_size" },
  { "thrust", "host_vector", "#.m_storage.m_begin.m_iterator", "#.m_size" },
  { "thrust", "device_ptr", "#.m_iterator", NULL },
};

/* Returns the first of the template arguments, if they reach to the end of the type. Otherwise
 * the type is a pointer to the template, or something nested in it. */
static char *
dup_first_argument (const char *arguments)
{
  const char *end = NULL;
  const char *p = arguments;

  for (int depth = 1; depth > 0; p++)
    {
      if (*p == '\0')
        return NULL;
      depth += (strchr ("<(", *p) != NULL) - (strchr (">)", *p) != NULL);
      if (end == NULL && (depth == 0 || (depth == 1 && (*p == ',' || g_str_has_prefix (p, "[]")))))
        end = p;
    }
  return p[strspn (p, " &")] == '\0' ? g_strchomp (g_strndup (arguments, end - arguments)) : NULL;
}

static char *
dup_part (const char *type, const char *expression, gboolean wants_length)
{
  g_autofree char *name = lw_type_unqualified (type);
  char *bracket = strchr (name, '<');
  g_autofree char *element = bracket != NULL ? dup_first_argument (bracket + 1) : NULL;

  if (element == NULL || expression == NULL)
    return NULL;
  /* That one packs its elements into bits. */
  if (g_str_has_prefix (name, "std::vector<") && g_str_equal (element, "bool"))
    return NULL;

  *bracket = '\0';
  for (guint i = 0; i < G_N_ELEMENTS (layouts); i++)
    {
      /* Thrust has its version in an inner namespace. */
      g_autofree char *plain = g_strconcat (layouts[i].library, "::", layouts[i].name, NULL);
      g_autofree char *versioned =
          g_strconcat (layouts[i].library, "::THRUST_*_NS::", layouts[i].name, NULL);
      const char *pattern = wants_length ? layouts[i].length : layouts[i].start;
      GString *text;

      if (pattern == NULL ||
          !(g_str_equal (name, plain) || g_pattern_match_simple (versioned, name)))
        continue;

      text = g_string_new (NULL);
      for (const char *p = pattern; *p != '\0'; p++)
        if (*p == '#')
          g_string_append_printf (text, "(%s)", expression);
        else if (*p == '%')
          g_string_append (text, element);
        else
          g_string_append_c (text, *p);
      return g_string_free (text, FALSE);
    }
  return NULL;
}

char *
lw_container_dup_start (const char *type, const char *expression)
{
  return dup_part (type, expression, FALSE);
}

void
lw_string_parts_clear (LwStringParts *self)
{
  g_clear_pointer (&self->start, g_free);
  g_clear_pointer (&self->length, g_free);
}

gboolean
lw_container_find_string (const char *type, const char *expression, LwStringParts *parts)
{
  static const char *const widths[][2] = {
    { "", "char" },        { "w", "wchar_t" },    { "u8", "char8_t" },
    { "u16", "char16_t" }, { "u32", "char32_t" },
  };
  g_autofree char *name = g_strchomp (g_strdelimit (lw_type_unqualified (type), "&", ' '));
  gboolean is_view = strstr (name, "string_view") != NULL;
  const char *kind = is_view ? "string_view" : "string";

  for (guint i = 0; i < G_N_ELEMENTS (widths) && g_str_has_prefix (name, "std::"); i++)
    {
      g_autofree char *alias = g_strconcat ("std::", widths[i][0], kind, NULL);
      g_autofree char *instance = g_strdup_printf ("std::basic_%s<%s>", kind, widths[i][1]);

      if (g_str_equal (name, alias) || g_str_equal (name, instance))
        parts->unit = widths[i][1];
    }
  if (expression == NULL || parts->unit == NULL)
    return FALSE;

  parts->start =
      g_strdup_printf ("(void *) (%s).%s", expression, is_view ? "_M_str" : "_M_dataplus._M_p");
  parts->length = g_strdup_printf ("(%s).%s", expression, is_view ? "_M_len" : "_M_string_length");
  parts->is_terminated = !is_view;
  return TRUE;
}

char *
lw_container_dup_length (const char *type, const char *expression)
{
  return dup_part (type, expression, TRUE);
}
