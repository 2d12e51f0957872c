#include "core/source/lw-source-lines.h"

#include "core/base/lw-file-access.h"
#include "core/base/lw-text-format.h"

static const char *
skip_lines (const char *text, int count)
{
  for (; count > 0 && *text != '\0'; count--)
    text = lw_text_skip_line (text);
  return text;
}

char *
lw_source_read (LwSourceMap *map, const char *file)
{
  char *text = g_strdup (lw_source_map_get_compiled_text (map, file));
  g_autofree char *path = text == NULL ? lw_source_map_resolve (map, file) : NULL;

  if (path != NULL)
    lw_file_read (path, &text, NULL, NULL);
  return text;
}

char *
lw_source_read_lines (LwSourceMap *map, const char *file, int first, int count)
{
  g_autofree char *text = lw_source_read (map, file);
  const char *start;

  if (text == NULL)
    return NULL;

  start = skip_lines (text, first - 1);
  return g_strndup (start, (gsize) (skip_lines (start, count) - start));
}
