#include "core/checker/lw-program-modules.h"

#include <string.h>

#include "core/checker/lw-module-file.h"
#include "core/system/lw-toolkit.h"

struct _LwProgramModules
{
  char *program;
  char *folder;
  GCancellable *cancellable;
  GPtrArray *modules; /* NULL until they are needed */
  GHashTable *known;  /* the answers so far */
};

LwProgramModules *
lw_program_modules_new (const char *program, const char *folder, GCancellable *cancellable)
{
  LwProgramModules *self = g_new (LwProgramModules, 1);

  *self = (LwProgramModules){ g_strdup (program), g_strdup (folder), cancellable,
                              .known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                              (GDestroyNotify) g_array_unref) };
  return self;
}

void
lw_program_modules_free (LwProgramModules *self)
{
  g_hash_table_unref (self->known);
  g_clear_pointer (&self->modules, g_ptr_array_unref);
  g_free (self->program);
  g_free (self->folder);
  g_free (self);
}

static void
unpack (LwProgramModules *self)
{
  g_auto (GStrv) paths =
      self->program != NULL
          ? lw_toolkit_unpack_modules (self->program, self->folder, self->cancellable)
          : NULL;

  self->modules = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_module_file_free);
  for (char **path = paths; path != NULL && *path != NULL; path++)
    g_ptr_array_add (self->modules, lw_module_file_open (*path));
}

static gboolean
is_line (const LwInlineCall *place, const char *file, int line)
{
  const char *name = strrchr (file, '/');

  /* The sanitizer resolves links and ".." in a path. */
  return place->line == line && g_str_has_suffix (place->file, name != NULL ? name + 1 : file);
}

static gboolean
are_same_lines (const GArray *a, const GArray *b)
{
  gboolean are_same = a->len == b->len;

  for (guint i = 0; are_same && i < a->len; i++)
    are_same =
        is_line (&g_array_index (a, LwInlineCall, i), g_array_index (b, LwInlineCall, i).file,
                 g_array_index (b, LwInlineCall, i).line);
  return are_same;
}

static GArray *
find_lines (LwProgramModules *self, const char *file, int line, guint64 offset)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (LwInlineCall));

  for (guint i = 0; i < self->modules->len; i++)
    {
      g_autoptr (GPtrArray) functions =
          lw_module_file_list_code_at (self->modules->pdata[i], offset, line);

      for (guint j = 0; j < functions->len; j++)
        {
          g_autoptr (GArray) lines =
              lw_module_file_list_lines (self->modules->pdata[i], functions->pdata[j], offset);

          if (lines->len == 0 || !is_line (&g_array_index (lines, LwInlineCall, 0), file, line))
            continue;
          if (found->len == 0)
            g_array_append_vals (found, lines->data, lines->len);
          else if (!are_same_lines (found, lines))
            return g_array_set_size (found, 0);
        }
    }
  return found;
}

GArray *
lw_program_modules_list_lines (LwProgramModules *self, const char *file, int line, guint64 offset)
{
  g_autofree char *key = g_strdup_printf ("%" G_GUINT64_FORMAT " %d %s", offset, line, file);
  GArray *lines = g_hash_table_lookup (self->known, key);

  if (self->modules == NULL)
    unpack (self);
  if (lines == NULL)
    {
      lines = find_lines (self, file, line, offset);
      g_hash_table_insert (self->known, g_steal_pointer (&key), lines);
    }
  return g_array_ref (lines);
}
