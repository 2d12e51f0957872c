#include "core/project/lw-lone-source.h"

#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/project/lw-configuration.h"
#include "core/project/lw-store.h"
#include "core/system/lw-toolkit.h"

gboolean
lw_is_lone_source (const char *path)
{
  return g_str_has_suffix (path, ".cu");
}

gboolean
lw_source_defines_main (const char *path)
{
  g_autofree char *text = lw_store_read_bytes (path, NULL, NULL);

  return text != NULL && lw_text_matches (text, "\\b(int|auto|void)\\s+main\\s*\\(");
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

JsonArray *
lw_lone_source_list (const char *folder)
{
  g_auto (GStrv) all = lw_file_list (folder);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  JsonArray *configurations = json_array_new ();

  for (char **name = all; *name != NULL; name++)
    if (lw_is_lone_source (*name))
      g_ptr_array_add (names, g_strdup (*name));
  g_ptr_array_sort (names, compare_names);

  for (guint i = 0; i < MIN (names->len, LW_MAX_CONFIGURATIONS); i++)
    {
      g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);
      g_autoptr (JsonObject) configuration = json_object_new ();

      lw_member_set_bytes (configuration, "name", names->pdata[i]);
      lw_member_set_bytes (configuration, "program", names->pdata[i]);
      if (lw_source_defines_main (path))
        json_array_add_object_element (configurations, g_steal_pointer (&configuration));
    }
  return configurations;
}

char *
lw_lone_source_dup_program (const char *path)
{
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, path, -1);
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);
  g_autofree char *caches = lw_machine_dup_cache_dir (machine);
  g_autofree char *name = g_path_get_basename (path);

  return g_strdup_printf ("%s/lanewise/programs/%.16s/%.*s", caches, hash,
                          MAX ((int) (strlen (name) - strlen (".cu")), 1), name);
}

/* The toolkit's libraries whose headers the file includes. */
static void
append_libraries (GString *command, const char *path)
{
  static const char *const libraries[] = { "cublas",   "cublasLt", "cufft", "curand",
                                           "cusolver", "cusparse", "nvrtc" };
  g_autofree char *text = lw_store_read_bytes (path, NULL, NULL);

  for (guint i = 0; text != NULL && i < G_N_ELEMENTS (libraries); i++)
    {
      g_autofree char *pattern =
          g_strdup_printf ("#\\s*include\\s*[<\"]%s(_v2|Dn|Sp|Xt)?\\.h[>\"]", libraries[i]);

      if (g_regex_match_simple (pattern, text, LW_REGEX_BYTES, 0))
        g_string_append_printf (command, " -l%s", libraries[i]);
    }
}

char *
lw_lone_source_dup_build (const char *path)
{
  g_autofree char *program = lw_lone_source_dup_program (path);
  g_autofree char *folder = g_path_get_dirname (program);
  g_autofree char *quoted_folder = lw_word_quote (folder);
  g_autofree char *output = lw_word_quote (program);
  g_autofree char *source = lw_word_quote (path);
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);
  GString *command = g_string_new (NULL);

  g_string_printf (command, "mkdir -p %s && nvcc -g -G %s-o %s %s", quoted_folder,
                   lw_toolkit_has_gpu_on (machine) ? "-arch=native " : "", output, source);
  append_libraries (command, path);
  return g_string_free (command, FALSE);
}

char *
lw_lone_source_dup_clean (const char *path)
{
  g_autofree char *program = lw_lone_source_dup_program (path);
  g_autofree char *quoted = lw_word_quote (program);

  return g_strconcat ("rm -f ", quoted, NULL);
}
