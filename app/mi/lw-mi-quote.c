#include "mi/lw-mi-quote.h"

char *
lw_mi_quote (const char *text)
{
  GString *quoted = g_string_new ("\"");

  for (const guchar *p = (const guchar *) text; *p != '\0'; p++)
    {
      if (*p == '"' || *p == '\\')
        g_string_append_c (quoted, '\\');

      if (*p < ' ' || *p == 0x7f)
        g_string_append_printf (quoted, "\\%03o", *p);
      else
        g_string_append_c (quoted, (char) *p);
    }

  g_string_append_c (quoted, '"');
  return g_string_free (quoted, FALSE);
}
