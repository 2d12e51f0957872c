#include "core/source/lw-source-lines.h"

#include "core/base/lw-text-format.h"

static const char *
skip_lines (const char *text, int count)
{
  for (; count > 0 && *text != '\0'; count--)
    text = lw_text_skip_line (text);
  return text;
}

/* The bytes of some lines of a @file that the debugger names, or NULL if it is not found. */
char *
lw_source_read_lines (LwSourceMap *map, const char *file, int first, int count)
{
  g_autofree char *path = lw_source_map_resolve (map, file);
  g_autofree char *text = NULL;
  const char *start;

  if (path == NULL || !g_file_get_contents (path, &text, NULL, NULL))
    return NULL;

  start = skip_lines (text, first - 1);
  return g_strndup (start, (gsize) (skip_lines (start, count) - start));
}
