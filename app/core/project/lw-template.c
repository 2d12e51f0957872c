/* A new CUDA project. Its files are the resources in resources/template. */

#include "core/project/lw-template.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "core/base/lw-error.h"
#include "core/base/lw-text.h"
#include "core/project/lw-store.h"

#define RESOURCE_PATH "/org/lanewise/Lanewise/core/project/resources/template/"

static const struct
{
  const char *resource;
  const char *name;
} files[] = {
  { "main.cu", LW_TEMPLATE_SOURCE },
  { "Makefile", "Makefile" },
  { "gitignore", ".gitignore" },
};

/* The flags are also in the Makefile. */
static const struct
{
  const char *name;
  const char *goal;
  const char *flags;
} variants[] = {
  { "Debug", "debug", "-g -G" },
  { "Release", "release", "-O3 -g -lineinfo" },
};

gboolean
lw_template_check (const char *folder, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  if (dir != NULL ? g_dir_read_name (dir) != NULL : g_file_test (folder, G_FILE_TEST_EXISTS))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” already exists. Choose another name, or an empty folder."), folder);
  return TRUE;
}

/* The folder's name, as far as make and a shell take it without quotes. */
static char *
dup_program_name (const char *folder)
{
  g_autofree char *name = g_path_get_basename (folder);

  return g_strdup (g_regex_match_simple ("^[A-Za-z0-9_][A-Za-z0-9_.-]*\\z", name, LW_REGEX_BYTES, 0)
                       ? name
                       : "program");
}

static gboolean
write_files (const char *folder, const char *program, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *resource = g_strconcat (RESOURCE_PATH, files[i].resource, NULL);
      g_autofree char *path = g_build_filename (folder, files[i].name, NULL);
      g_autoptr (GBytes) bytes =
          g_resources_lookup_data (resource, G_RESOURCE_LOOKUP_FLAGS_NONE, error);
      g_autoptr (GString) text =
          g_string_new (bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL);

      g_string_replace (text, "@PROGRAM@", program, 0);
      if (bytes == NULL || !g_file_set_contents (path, text->str, -1, error))
        return FALSE;
    }
  return TRUE;
}

/* So that the same name can be tried again, once the disk has room. */
static void
remove_files (const char *folder)
{
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = g_build_filename (folder, files[i].name, NULL);

      g_unlink (path);
    }
}

static JsonArray *
new_configurations (const char *program)
{
  g_autofree char *make = g_find_program_in_path ("make");
  JsonArray *configurations = json_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (variants); i++)
    {
      JsonObject *configuration = json_object_new ();
      g_autofree char *path = g_strdup_printf ("build/%s/%s", variants[i].goal, program);
      g_autofree char *clean = g_strconcat ("rm -rf build/", variants[i].goal, NULL);
      g_autofree char *command =
          make != NULL ? g_strconcat ("make ", variants[i].goal, NULL)
                       : g_strdup_printf (
                             "mkdir -p build/%s && nvcc -arch=native %s -o %s " LW_TEMPLATE_SOURCE,
                             variants[i].goal, variants[i].flags, path);

      json_object_set_string_member (configuration, "name", variants[i].name);
      json_object_set_string_member (configuration, "program", path);
      json_object_set_string_member (configuration, "build", command);
      json_object_set_string_member (configuration, "clean", clean);
      json_array_add_object_element (configurations, configuration);
    }
  return configurations;
}

gboolean
lw_template_write (const char *folder, LwLog *log, GError **error)
{
  g_autofree char *program = dup_program_name (folder);
  g_autofree char *file = g_build_filename (folder, LW_PROJECT_FILE_NAME, NULL);
  g_autoptr (JsonObject) root = lw_store_new ();

  if (!lw_template_check (folder, error))
    return FALSE;
  if (g_mkdir_with_parents (folder, 0777) != 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot create the folder “%s”: %s."), folder,
                    g_strerror (errno));

  json_object_set_array_member (root, "configurations", new_configurations (program));
  if (write_files (folder, program, error) && lw_store_write (file, root, log, error))
    return TRUE;
  remove_files (folder);
  return FALSE;
}
