/* Meson, whose introspection files tell the targets. It passes -G in a debug build by itself. */

#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-words.h"
#include "core/project/lw-build-system-private.h"
#include "core/project/lw-store.h"

static char *
find_index (LwBuildSystem *self)
{
  g_autofree char *rules = g_build_filename (self->preset->folder, "build.ninja", NULL);

  return lw_file_test (rules, G_FILE_TEST_EXISTS)
             ? g_build_filename (self->preset->folder, "meson-info", "intro-targets.json", NULL)
             : NULL;
}

static GStrv
list_sources (JsonObject *target)
{
  JsonArray *groups = lw_member_get_array (target, "target_sources");
  g_autoptr (GStrvBuilder) sources = g_strv_builder_new ();

  for (guint i = 0; i < lw_elements_count (groups); i++)
    {
      JsonArray *files = lw_member_get_array (lw_element_get_object (groups, i), "sources");

      for (guint j = 0; j < lw_elements_count (files); j++)
        if (lw_json_node_get_string (json_array_get_element (files, j)) != NULL)
          g_strv_builder_add (sources, json_array_get_string_element (files, j));
    }
  return g_strv_builder_end (sources);
}

/* What ninja calls a target. */
static const char *
get_goal (LwBuildSystem *self, const char *program)
{
  gsize length = strlen (self->preset->folder);

  return g_str_has_prefix (program, self->preset->folder) && program[length] == '/'
             ? program + length + 1
             : program;
}

/* Targets in different folders may have one name. */
static void
add_if_executable (LwBuildSystem *self, JsonObject *target)
{
  JsonArray *files = lw_member_get_array (target, "filename");
  const char *name = lw_member_get_string (target, "name");
  const char *program = lw_elements_count (files) > 0
                            ? lw_json_node_get_string (json_array_get_element (files, 0))
                            : NULL;
  g_autofree char *real = lw_file_canonicalize (self->preset->folder);
  g_auto (GStrv) sources = list_sources (target);

  if (g_strcmp0 (lw_member_get_string (target, "type"), "executable") != 0 || name == NULL ||
      program == NULL)
    return;
  /* Meson follows links. */
  if (g_str_has_prefix (program, real) && program[strlen (real)] == '/')
    program += strlen (real) + 1;
  if (lw_build_system_find_target (self, name) != NULL)
    name = get_goal (self, program);
  lw_build_system_add_target (self, &(LwBuildTarget){ (char *) name, (char *) program, sources });
}

static gboolean
add_targets (LwBuildSystem *self, const char *index, GError **error)
{
  g_autofree char *list = lw_store_read_bytes (index, NULL, error);
  g_autofree char *text = g_strconcat ("{\"targets\": ", list, "}", NULL);
  g_autoptr (JsonObject) root =
      list != NULL ? lw_json_parse (text, strlen (text), NULL, error) : NULL;
  JsonArray *targets = lw_member_get_array (root, "targets");

  for (guint i = 0; i < lw_elements_count (targets); i++)
    add_if_executable (self, lw_element_get_object (targets, i));
  return root != NULL;
}

static char *
prepare_configure (LwBuildSystem *self, GError **error)
{
  g_autofree char *folder = lw_build_system_quote_path (self, self->preset->folder);
  g_autofree char *index = find_index (self);

  return g_strdup_printf (
      "meson setup %s--buildtype=%s %s", index != NULL ? "--reconfigure " : "",
      g_str_equal (self->preset->build_type, "Debug") ? "debug" : "debugoptimized", folder);
}

static char *
dup_command (LwBuildSystem *self, const char *goal)
{
  g_autofree char *folder = lw_build_system_quote_path (self, self->preset->folder);
  g_autofree char *word = lw_word_quote (goal);

  return g_strdup_printf ("ninja -C %s -- %s", folder, word);
}

static char *
dup_build (LwBuildSystem *self, const LwBuildTarget *target)
{
  return dup_command (self, target != NULL ? get_goal (self, target->program) : "all");
}

static char *
dup_clean (LwBuildSystem *self)
{
  return dup_command (self, "clean");
}

const LwBuildTool lw_meson = {
  "Meson",     "meson",           "meson.build", NULL,      find_index,
  add_targets, prepare_configure, dup_build,     dup_clean,
};
