#include "core/base/lw-focus.h"

#include <string.h>

static const char *
skip_blanks (const char *p)
{
  return p + strspn (p, " \t");
}

gboolean
lw_dim3_parse (const char *text, LwDim3 *result, const char **end)
{
  guint parts[3] = { 0 };
  const char *p = skip_blanks (text != NULL ? text : "");
  gboolean bracketed = *p == '(';

  p += bracketed;
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      char *after;
      guint64 number;

      p = skip_blanks (p);
      number = g_ascii_strtoull (p, &after, 10);
      if (!g_ascii_isdigit (*p) || number > G_MAXUINT32)
        return FALSE;
      parts[i] = (guint) number;

      p = skip_blanks (after);
      if (*p != ',' || i == 2)
        break;
      p++;
    }

  if (bracketed && *p++ != ')')
    return FALSE;
  p = skip_blanks (p);
  if (end != NULL)
    *end = p;
  else if (*p != '\0')
    return FALSE;

  *result = (LwDim3){ parts[0], parts[1], parts[2] };
  return TRUE;
}

char *
lw_dim3_to_string (LwDim3 self)
{
  return g_strdup_printf ("(%u,%u,%u)", self.x, self.y, self.z);
}

gboolean
lw_dim3_equal (LwDim3 a, LwDim3 b)
{
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

gboolean
lw_dim3_contains (LwDim3 size, LwDim3 index)
{
  return index.x < size.x && index.y < size.y && index.z < size.z;
}

guint64
lw_dim3_volume (LwDim3 size)
{
  return (guint64) size.x * size.y * size.z;
}

guint64
lw_dim3_flatten (LwDim3 index, LwDim3 size)
{
  return ((guint64) index.z * size.y + index.y) * size.x + index.x;
}

LwDim3
lw_dim3_unflatten (guint64 flat, LwDim3 size)
{
  guint64 width = MAX (size.x, 1);
  guint64 height = MAX (size.y, 1);

  return (LwDim3){ (guint) (flat % width), (guint) (flat / width % height),
                   (guint) (flat / width / height) };
}

gboolean
lw_focus_same_block (const LwFocus *a, const LwFocus *b)
{
  return a->on_device && b->on_device && a->kernel == b->kernel &&
         lw_dim3_equal (a->block, b->block);
}

gboolean
lw_focus_equal (const LwFocus *a, const LwFocus *b)
{
  if (a->on_device || b->on_device)
    return lw_focus_same_block (a, b) && lw_dim3_equal (a->thread, b->thread);
  return a->host_thread == b->host_thread;
}
