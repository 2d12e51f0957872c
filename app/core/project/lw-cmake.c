/* CMake, whose file API tells the targets: see cmake-file-api(7). */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/project/lw-build-system-private.h"
#include "core/project/lw-store.h"

#define API ".cmake/api/v1/"
#define CLIENT "client-lanewise"
#define CODEMODEL "codemodel-v2"
#define SCRIPT "lanewise.cmake"

static char *
find_index (LwBuildSystem *self)
{
  g_autofree char *cache = g_build_filename (self->preset->folder, "CMakeCache.txt", NULL);
  g_autofree char *script = g_build_filename (self->preset->folder, SCRIPT, NULL);
  g_autofree char *replies = g_build_filename (self->preset->folder, API "reply", NULL);
  g_auto (GStrv) names = lw_file_list (replies);
  g_autofree char *latest = NULL;

  if (!lw_file_test (cache, G_FILE_TEST_EXISTS) || !lw_file_test (script, G_FILE_TEST_EXISTS))
    return NULL;
  for (char **name = names; *name != NULL; name++)
    if (g_str_has_prefix (*name, "index-") && g_strcmp0 (*name, latest) > 0)
      lw_text_set (&latest, *name);
  return latest != NULL ? g_build_filename (replies, latest, NULL) : NULL;
}

static JsonObject *
read_reference (const char *index, JsonObject *reference, GError **error)
{
  const char *name = lw_member_get_string (reference, "jsonFile");
  g_autofree char *folder = g_path_get_dirname (index);
  g_autofree char *path = g_build_filename (folder, name, NULL);

  if (name != NULL)
    return lw_store_read_any (path, NULL, error);
  lw_fail (error, LW_ERROR_FAILED, _ ("“%s” lists no targets."), index);
  return NULL;
}

/* A generator for several configurations has them all in one folder. */
static const char *
get_wanted_configuration (LwBuildSystem *self)
{
  return self->preset->build_type != NULL ? self->preset->build_type : "Debug";
}

static JsonObject *
choose_configuration (LwBuildSystem *self, JsonObject *codemodel)
{
  JsonArray *all = lw_member_get_array (codemodel, "configurations");

  for (guint i = 0; i < lw_elements_count (all); i++)
    if (g_strcmp0 (lw_member_get_string (lw_element_get_object (all, i), "name"),
                   get_wanted_configuration (self)) == 0)
      return lw_element_get_object (all, i);
  return lw_element_get_object (all, 0);
}

static void
add_if_executable (LwBuildSystem *self, JsonObject *target)
{
  JsonArray *files = lw_member_get_array (target, "sources");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *program = lw_member_dup_bytes (
      lw_element_get_object (lw_member_get_array (target, "artifacts"), 0), "path");
  const char *name = lw_member_get_string (target, "name");
  g_auto (GStrv) sources = NULL;

  if (g_strcmp0 (lw_member_get_string (target, "type"), "EXECUTABLE") != 0 || name == NULL ||
      program == NULL)
    return;
  for (guint i = 0; i < lw_elements_count (files); i++)
    if (lw_member_get_string (lw_element_get_object (files, i), "path") != NULL)
      g_strv_builder_add (builder, lw_member_get_string (lw_element_get_object (files, i), "path"));
  sources = g_strv_builder_end (builder);
  lw_build_system_add_target (self, &(LwBuildTarget){ (char *) name, program, sources });
}

static gboolean
add_targets (LwBuildSystem *self, const char *index, GError **error)
{
  g_autoptr (JsonObject) root = lw_store_read_any (index, NULL, error);
  JsonObject *answers = lw_member_get_object (lw_member_get_object (root, "reply"), CLIENT);
  g_autoptr (JsonObject) codemodel =
      root != NULL ? read_reference (index, lw_member_get_object (answers, CODEMODEL), error)
                   : NULL;
  JsonArray *targets = lw_member_get_array (choose_configuration (self, codemodel), "targets");

  for (guint i = 0; i < lw_elements_count (targets); i++)
    {
      g_autoptr (JsonObject) target =
          read_reference (index, lw_element_get_object (targets, i), error);

      if (target == NULL)
        return FALSE;
      add_if_executable (self, target);
    }
  return codemodel != NULL;
}

/* The folder is always named, so that the targets are looked for where CMake puts them. */
static char *
prepare_configure (LwBuildSystem *self, GError **error)
{
  const LwPreset *preset = self->preset;
  g_autoptr (GBytes) script = g_resources_lookup_data (
      "/org/lanewise/Lanewise/core/project/resources/" SCRIPT, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autofree char *script_path = g_build_filename (preset->folder, SCRIPT, NULL);
  g_autofree char *include = lw_word_quote (script_path);
  g_autofree char *folder = lw_build_system_quote_path (self, preset->folder);
  g_autofree char *choice = lw_word_quote (preset->is_own ? preset->build_type : preset->name);

  if (!lw_build_system_write (self, API "query/" CLIENT "/" CODEMODEL, "", error) ||
      !lw_build_system_write (self, SCRIPT, g_bytes_get_data (script, NULL), error) ||
      (preset->is_own && !lw_build_system_write (self, ".gitignore", "*\n", error)))
    return NULL;
  return g_strdup_printf (
      "cmake -S . -B %s %s=%s -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_PROJECT_INCLUDE=%s",
      folder, preset->is_own ? "-DCMAKE_BUILD_TYPE" : "--preset", choice, include);
}

static char *
dup_command (LwBuildSystem *self, const char *goal)
{
  g_autofree char *folder = lw_build_system_quote_path (self, self->preset->folder);
  g_autofree char *configuration = lw_word_quote (get_wanted_configuration (self));
  g_autofree char *target = lw_word_quote (goal);

  return g_strdup_printf ("cmake --build %s --config %s --target %s --parallel %u", folder,
                          configuration, target, g_get_num_processors ());
}

static char *
dup_build (LwBuildSystem *self, const LwBuildTarget *target)
{
  return dup_command (self, target != NULL ? target->name : "all");
}

static char *
dup_clean (LwBuildSystem *self)
{
  return dup_command (self, "clean");
}

const LwBuildTool lw_cmake = {
  "CMake",           "cmake",   "CMakeLists.txt", lw_cmake_add_presets, find_index, add_targets,
  prepare_configure, dup_build, dup_clean,
};
