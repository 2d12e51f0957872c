#include "core/project/lw-project-private.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/project/lw-store.h"

JsonObject *
lw_project_get_root (LwProject *self)
{
  return lw_project_state_get_root (self->state);
}

static gboolean
is_build_file (const char *path)
{
  return lw_text_matches (path,
                          "(^|/)(CMakeLists\\.txt|CMake(User)?Presets\\.json|meson\\.build)\\z");
}

gboolean
lw_project_is_project_path (const char *path)
{
  return lw_file_test (path, G_FILE_TEST_IS_DIR) || g_str_has_suffix (path, ".json") ||
         g_str_has_suffix (path, ".lanewise") || g_str_has_suffix (path, LW_WORKSPACE_SUFFIX) ||
         is_build_file (path);
}

/* The project file that opening @path reads, or that saving would make. */
static char *
find_file (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  if (g_str_has_suffix (absolute, "/.vscode/launch.json"))
    return g_canonicalize_filename ("../../" LW_PROJECT_FILE_NAME, absolute);
  if (g_str_has_suffix (absolute, LW_WORKSPACE_SUFFIX) || is_build_file (absolute))
    return g_canonicalize_filename ("../" LW_PROJECT_FILE_NAME, absolute);
  if (lw_file_test (absolute, G_FILE_TEST_IS_DIR))
    return g_build_filename (absolute, LW_PROJECT_FILE_NAME, NULL);
  return g_steal_pointer (&absolute);
}

static LwProject *
project_new (const char *inside, LwLog *log)
{
  LwProject *self = g_new0 (LwProject, 1);

  self->log = g_object_ref (log);
  self->base = g_path_get_dirname (inside);
  self->own = json_array_new ();
  self->configurations = json_array_new ();
  self->answers = json_object_new ();
  self->notes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->state = lw_project_state_new (log);
  return self;
}

void
lw_project_free (LwProject *self)
{
  g_object_unref (self->log);
  g_clear_object (&self->vias);
  g_free (self->path);
  g_free (self->base);
  g_free (self->file);
  json_array_unref (self->own);
  json_array_unref (self->configurations);
  g_clear_pointer (&self->build_system, lw_build_system_free);
  g_clear_pointer (&self->settings, json_object_unref);
  g_clear_pointer (&self->folders, json_object_unref);
  json_object_unref (self->answers);
  g_free (self->current_file);
  g_hash_table_unref (self->notes);
  lw_project_state_free (self->state);
  g_free (self);
}

static JsonObject *
new_target_configuration (const char *name)
{
  JsonObject *configuration = json_object_new ();

  json_object_set_string_member (configuration, "name", name);
  json_object_set_string_member (configuration, "target", name);
  return configuration;
}

static void
adopt (LwProject *self, JsonArray *own)
{
  const GPtrArray *targets =
      self->build_system != NULL ? lw_build_system_get_targets (self->build_system) : NULL;

  json_array_ref (own);
  json_array_unref (self->own);
  self->own = own;

  json_array_unref (self->configurations);
  self->configurations = json_array_new ();
  for (guint i = 0; i < lw_elements_count (own); i++)
    json_array_add_object_element (self->configurations,
                                   json_object_ref (json_array_get_object_element (own, i)));
  for (guint i = 0; targets != NULL && i < targets->len; i++)
    {
      const LwBuildTarget *target = targets->pdata[i];

      if (lw_configurations_find (own, target->name) == NULL)
        json_array_add_object_element (self->configurations,
                                       new_target_configuration (target->name));
    }
}

void
lw_project_log_notes (LwProject *self, const char *path, const GPtrArray *notes)
{
  g_autofree char *name = g_filename_display_basename (path);

  for (guint i = 0; i < notes->len; i++)
    {
      g_autofree char *text = g_strdup_printf ("%s: %s", name, (const char *) notes->pdata[i]);

      if (g_hash_table_add (self->notes, g_strdup (text)))
        lw_log_add_at (self->log, LW_LOG_WARNING, path, 0, "%s", text);
    }
}

static void
note_unknown_key (JsonObject *root, const char *key, JsonNode *value, gpointer notes)
{
  if (!g_str_equal (key, "version") && !g_str_equal (key, "configurations"))
    g_ptr_array_add (notes,
                     g_strdup_printf (_ ("The key “%s” is unknown and has no effect."), key));
}

gboolean
lw_project_is_imported (LwProject *self)
{
  return self->file != NULL && !g_str_equal (self->path, self->file) &&
         !lw_file_test (self->file, G_FILE_TEST_EXISTS);
}

static void
read_build_system (LwProject *self)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);

  if (self->build_system == NULL && self->file != NULL)
    self->build_system = lw_build_system_detect (self->base);
  if (self->build_system == NULL)
    return;
  lw_build_system_reload (self->build_system,
                          lw_member_get_string (lw_project_get_root (self), "preset"), notes);
  lw_project_log_notes (self, self->base, notes);
  adopt (self, self->own);
}

static JsonArray *
read_file (LwProject *self, GError **error)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (JsonObject) root =
      lw_store_read_full (self->file, &(LwJsonReading){ .notes = notes }, error);
  JsonArray *configurations = lw_member_get_array (root, "configurations");

  if (root == NULL)
    return NULL;
  if (!lw_configurations_check (configurations, error))
    {
      g_prefix_error (error, "%s: ", self->file);
      return NULL;
    }
  json_object_foreach_member (root, note_unknown_key, notes);
  lw_configurations_list_ignored (configurations, notes);
  lw_project_log_notes (self, self->file, notes);
  return json_array_ref (configurations);
}

gboolean
lw_project_reload (LwProject *self, GError **error)
{
  g_autoptr (JsonArray) own = NULL;

  if (self->file == NULL)
    return TRUE;
  if (!lw_project_read_surroundings (self, error))
    return FALSE;
  read_build_system (self);

  /* What could not be saved exists only here. */
  if (!self->is_persistent && lw_member_get (lw_project_get_root (self), "configurations") != NULL)
    return TRUE;
  own = lw_project_is_imported (self) ? lw_project_import (self, error) : read_file (self, error);
  if (own != NULL)
    adopt (self, own);
  return own != NULL;
}

LwProject *
lw_project_new (const char *path, LwLog *log)
{
  g_autofree char *file = find_file (path);
  LwProject *self = project_new (file, log);
  gboolean is_folder =
      g_str_has_suffix (file, "/" LW_PROJECT_FILE_NAME) && lw_file_test (path, G_FILE_TEST_EXISTS);

  if (g_str_has_suffix (path, LW_WORKSPACE_SUFFIX))
    self->path = g_canonicalize_filename (path, NULL);
  else
    self->path = g_strdup (is_folder ? self->base : file);
  self->file = g_steal_pointer (&file);
  return self;
}

LwProject *
lw_project_new_bare (const LwTarget *target, LwLog *log)
{
  LwProject *self = project_new (target->path, log);
  JsonObject *configuration = json_object_new ();

  self->path = g_strdup (target->path);
  json_object_set_string_member (configuration, "name",
                                 target->kind == LW_TARGET_DUMP ? "Dump" : "Debug");
  lw_member_set_bytes (configuration, "program", target->path);
  json_array_add_object_element (self->own, configuration);
  adopt (self, self->own);
  return self;
}

void
lw_project_set_vias (LwProject *self, LwVias *vias)
{
  g_set_object (&self->vias, vias);
}

const char *
lw_project_get_path (LwProject *self)
{
  return self->path;
}

const char *
lw_project_get_file (LwProject *self)
{
  return self->file;
}

const char *
lw_project_get_base (LwProject *self)
{
  return self->base;
}

JsonArray *
lw_project_get_configurations (LwProject *self)
{
  return self->configurations;
}

/* Those that only name a target are made anew each time, and so are not saved. */
static JsonArray *
list_worth_saving (LwProject *self, JsonArray *configurations)
{
  JsonArray *kept = json_array_new ();

  for (guint i = 0; i < lw_elements_count (configurations); i++)
    {
      JsonObject *configuration = json_array_get_object_element (configurations, i);
      const char *target = lw_member_get_string (configuration, "target");
      g_autoptr (JsonObject) plain = target != NULL ? new_target_configuration (target) : NULL;

      if (plain == NULL || self->build_system == NULL ||
          lw_build_system_find_target (self->build_system, target) == NULL ||
          !json_object_equal (configuration, plain))
        json_array_add_object_element (kept, json_object_ref (configuration));
    }
  return kept;
}

gboolean
lw_project_set_configurations (LwProject *self, JsonArray *edited, GError **error)
{
  g_autoptr (JsonArray) before = json_array_ref (self->own);
  g_autoptr (JsonArray) configurations = list_worth_saving (self, edited);
  g_autoptr (JsonObject) root = NULL;
  JsonArray *present;

  if (!lw_configurations_check (configurations, error))
    return FALSE;

  if (self->file == NULL || !self->is_persistent)
    json_object_set_array_member (lw_project_get_root (self), "configurations",
                                  json_array_ref (configurations));
  else
    {
      if ((root = lw_store_read_or_new (self->file, self->log, error)) == NULL)
        return FALSE;
      /* Another window may have changed them since they were read. */
      present = lw_member_get_array (root, "configurations");
      json_object_set_array_member (root, "configurations",
                                    present != NULL && lw_configurations_check (present, NULL)
                                        ? lw_elements_merge (before, configurations, present)
                                        : json_array_ref (configurations));
      if (!lw_store_write (self->file, root, self->log, error))
        return FALSE;
    }
  adopt (self, configurations);
  lw_project_approve_new (self, before);
  return TRUE;
}

JsonObject *
lw_project_get_selected (LwProject *self)
{
  JsonObject *selected = lw_configurations_find (
      self->configurations, lw_member_get_string (lw_project_get_root (self), "configuration"));

  if (selected == NULL && lw_elements_count (self->configurations) > 0)
    return json_array_get_object_element (self->configurations, 0);
  return selected;
}

gboolean
lw_project_select (LwProject *self, const char *name, GError **error)
{
  if (lw_configurations_find (self->configurations, name) == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("There is no configuration “%s”."), name);
  json_object_set_string_member (lw_project_get_root (self), "configuration", name);
  return TRUE;
}

gboolean
lw_project_choose (LwProject *self, const char *name, GError **error)
{
  g_autoptr (LwLaunch) launch = lw_project_dup_launch (self, lw_project_get_selected (self));
  const char *target =
      lw_member_get_string (lw_configurations_find (self->configurations, name), "target");

  if (target != NULL)
    json_object_set_string_member (lw_project_get_root (self), "target", target);
  if (target != NULL && launch->follows_choice && lw_configurations_find (self->own, name) == NULL)
    return TRUE;
  return lw_project_select (self, name, error);
}

LwBuildSystem *
lw_project_get_build_system (LwProject *self)
{
  return self->build_system;
}

gboolean
lw_project_select_preset (LwProject *self, const char *name, GError **error)
{
  if (self->build_system == NULL || lw_build_system_find_preset (self->build_system, name) == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("There is no preset “%s”."), name);
  json_object_set_string_member (lw_project_get_root (self), "preset", name);
  read_build_system (self);
  return TRUE;
}

void
lw_project_set_current_file (LwProject *self, const char *path)
{
  lw_text_set (&self->current_file, path);
}

JsonObject *
lw_project_get_answers (LwProject *self)
{
  return self->answers;
}

LwLaunch *
lw_project_dup_launch (LwProject *self, JsonObject *configuration)
{
  LwLaunchContext context = {
    .folder = self->base,
    .is_bare = self->file == NULL,
    .file = self->current_file,
    .answers = self->answers,
    .settings = self->settings,
    .folders = self->folders,
    .build_system = self->build_system,
    .target = lw_member_get_string (lw_project_get_root (self), "target"),
    .vias = self->vias,
  };

  return configuration != NULL ? lw_launch_new (configuration, &context) : NULL;
}

/* Of the configurations that were saved for a bare program, one that runs it is selected. */
static void
adopt_saved (LwProject *self, JsonArray *saved)
{
  g_autofree char *program = lw_bytes_to_text (self->path);

  adopt (self, saved);
  for (guint i = 0; i < lw_elements_count (saved); i++)
    {
      JsonObject *configuration = json_array_get_object_element (saved, i);

      if (g_str_equal (lw_member_get_string (lw_project_get_selected (self), "program"), program))
        return;
      if (g_str_equal (lw_member_get_string (configuration, "program"), program))
        lw_project_select (self, lw_member_get_string (configuration, "name"), NULL);
    }
  json_object_set_string_member (lw_project_get_selected (self), "program", program);
}

gboolean
lw_project_make_persistent (LwProject *self, GError **error)
{
  self->is_persistent = TRUE;
  if (!lw_project_state_read (self->state, self->path, error))
    return FALSE;
  read_build_system (self);
  if (self->file == NULL &&
      lw_elements_count (lw_member_get_array (lw_project_get_root (self), "configurations")) > 0)
    adopt_saved (self, lw_member_get_array (lw_project_get_root (self), "configurations"));
  return TRUE;
}

LwProjectState *
lw_project_get_state (LwProject *self)
{
  return self->state;
}
