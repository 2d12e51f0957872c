/* The names, folders and build types of the configure presets: see cmake-presets(7). The file API
 * does not tell them, and CMake reads all the rest of a preset by itself. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-words.h"
#include "core/project/lw-build-system-private.h"
#include "core/project/lw-store.h"

#define MAX_FILES 32
#define MAX_PRESETS 500
/* Presets, conditions and macros looked at for one preset. It also ends every cycle. */
#define MAX_VISITS 500

typedef struct
{
  LwBuildSystem *system;
  GPtrArray *notes;
  GHashTable *files;
  GPtrArray *presets;  /* each with the member "fileDir" added */
  GHashTable *by_name; /* the same */

  JsonObject *preset; /* the one that is being worked out */
  guint visits;
} Reader;

/* The member @key of @preset, or with a @group of that member, which may be inherited. */
static JsonNode *
find_member (Reader *self, JsonObject *preset, const char *group, const char *key)
{
  JsonNode *found =
      lw_member_get (group != NULL ? lw_member_get_object (preset, group) : preset, key);
  JsonArray *parents = lw_member_get_array (preset, "inherits");
  guint count = parents != NULL ? lw_elements_count (parents) : 1;

  for (guint i = 0; found == NULL && i < count && ++self->visits < MAX_VISITS; i++)
    {
      const char *parent = parents != NULL
                               ? lw_json_node_get_string (json_array_get_element (parents, i))
                               : lw_member_get_string (preset, "inherits");

      if (parent != NULL)
        found = find_member (self, g_hash_table_lookup (self->by_name, parent), group, key);
    }
  return found;
}

/* A cache variable may also be an object with a type. */
static const char *
find_text (Reader *self, const char *group, const char *key)
{
  JsonNode *node = find_member (self, self->preset, group, key);
  const char *typed = lw_member_get_string (lw_json_node_get_object (node), "value");

  return typed != NULL ? typed : lw_json_node_get_string (node);
}

static char *expand (Reader *self, const char *text);

static char *
dup_macro (Reader *self, const char *space, const char *name)
{
  const char *source = self->system->folder;
  const char *const constants[][2] = {
    { "sourceDir", source },
    { "presetName", lw_member_get_string (self->preset, "name") },
    { "fileDir", lw_member_get_string (self->preset, "fileDir") },
    { "hostSystemName", "Linux" },
    { "dollar", "$" },
    { "pathListSep", ":" },
  };
  const char *own = g_str_equal (space, "env") ? find_text (self, "environment", name) : NULL;

  if (*space != '\0')
    return own != NULL ? expand (self, own) : g_strdup (g_getenv (name));
  if (g_str_equal (name, "sourceParentDir"))
    return g_path_get_dirname (source);
  if (g_str_equal (name, "sourceDirName"))
    return g_path_get_basename (source);
  if (g_str_equal (name, "generator"))
    return g_strdup (find_text (self, NULL, "generator"));
  for (guint i = 0; i < G_N_ELEMENTS (constants); i++)
    if (g_str_equal (name, constants[i][0]))
      return g_strdup (constants[i][1]);
  return NULL;
}

static gboolean
append_macro (const GMatchInfo *match, GString *result, gpointer data)
{
  Reader *self = data;
  g_autofree char *space = g_match_info_fetch (match, 1);
  g_autofree char *name = g_match_info_fetch (match, 2);
  g_autofree char *value = ++self->visits < MAX_VISITS ? dup_macro (self, space, name) : NULL;

  g_string_append (result, value != NULL ? value : "");
  return result->len > PATH_MAX;
}

static char *
expand (Reader *self, const char *text)
{
  g_autoptr (GRegex) macro = g_regex_new ("\\$(p?env|)\\{([^${}]*)\\}", G_REGEX_RAW, 0, NULL);

  return g_regex_replace_eval (macro, text != NULL ? text : "", -1, 0, 0, append_macro, self, NULL);
}

/* One that is not understood holds, and CMake has the last word. */
static gboolean
holds (Reader *self, JsonNode *node)
{
  JsonObject *condition = lw_json_node_get_object (node);
  const char *type = lw_member_get_string (condition, "type");
  JsonArray *parts = lw_member_get_array (condition, "conditions");
  gboolean is_any = g_strcmp0 (type, "anyOf") == 0;

  if (node != NULL && json_node_get_value_type (node) == G_TYPE_BOOLEAN)
    return json_node_get_boolean (node);
  if (g_strcmp0 (type, "equals") == 0 || g_strcmp0 (type, "notEquals") == 0)
    {
      g_autofree char *left = expand (self, lw_member_get_string (condition, "lhs"));
      g_autofree char *right = expand (self, lw_member_get_string (condition, "rhs"));

      return g_strcmp0 (left, right) == 0 ? *type == 'e' : *type != 'e';
    }

  for (guint i = 0; i < lw_elements_count (parts); i++)
    if (holds (self, json_array_get_element (parts, i)) == is_any)
      return is_any;
  return !is_any && lw_member_get_boolean (condition, "value", TRUE);
}

static void
keep_presets (Reader *self, JsonArray *presets, const char *folder)
{
  for (guint i = 0; i < lw_elements_count (presets) && self->presets->len < MAX_PRESETS; i++)
    {
      JsonObject *preset = lw_element_get_object (presets, i);
      const char *name = lw_member_get_string (preset, "name");

      if (name == NULL || g_hash_table_contains (self->by_name, name))
        continue;
      lw_member_set_bytes (preset, "fileDir", folder);
      g_ptr_array_add (self->presets, json_object_ref (preset));
      g_hash_table_insert (self->by_name, (char *) name, preset);
    }
}

static void
read_file (Reader *self, const char *name, const char *from)
{
  char *path = g_canonicalize_filename (name, from);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) root = NULL;
  JsonArray *includes;

  if (!g_hash_table_add (self->files, path) || g_hash_table_size (self->files) > MAX_FILES ||
      !lw_file_test (path, G_FILE_TEST_EXISTS))
    return;
  if ((root = lw_store_read_any (path, NULL, &error)) == NULL)
    g_ptr_array_add (self->notes, g_strdup (error->message));
  self->system->presets_modified =
      MAX (self->system->presets_modified, lw_file_stamp_get (path).modified);
  keep_presets (self, lw_member_get_array (root, "configurePresets"), folder);

  includes = lw_member_get_array (root, "include");
  for (guint i = 0; i < lw_elements_count (includes); i++)
    {
      g_autofree char *included =
          expand (self, lw_json_node_get_string (json_array_get_element (includes, i)));

      read_file (self, included, folder);
    }
}

static void
add_preset (Reader *self)
{
  const char *name = lw_member_get_string (self->preset, "name");
  g_autofree char *folder = expand (self, find_text (self, NULL, "binaryDir"));
  g_autofree char *type = expand (self, find_text (self, "cacheVariables", "CMAKE_BUILD_TYPE"));
  g_autofree char *fallback = g_strconcat (LW_OWN_BUILD_FOLDER "preset-", name, NULL);

  if (!lw_member_get_boolean (self->preset, "hidden", FALSE) &&
      holds (self, find_member (self, self->preset, NULL, "condition")))
    lw_build_system_add_preset (self->system,
                                &(LwPreset){ (char *) name, *folder != '\0' ? folder : fallback,
                                             *type != '\0' ? type : NULL });
}

void
lw_cmake_add_presets (LwBuildSystem *self, GPtrArray *notes)
{
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) presets =
      g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  Reader reader = { self, notes, files, presets, by_name };

  self->presets_modified = 0;
  read_file (&reader, "CMakeUserPresets.json", self->folder);
  read_file (&reader, "CMakePresets.json", self->folder);
  for (guint i = 0; i < presets->len; i++)
    {
      reader.preset = presets->pdata[i];
      reader.visits = 0;
      add_preset (&reader);
    }
}
