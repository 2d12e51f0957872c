#include "core/project/lw-project.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/base/lw-words.h"
#include "core/project/lw-store.h"
#include "core/project/lw-vscode.h"

struct _LwProject
{
  LwLog *log;
  char *path; /* what is opened again: the folder, a file with another name, or the program */
  char *base;
  char *file; /* NULL for a bare program; it need not exist yet */
  JsonArray *configurations;
  GHashTable *notes; /* those that have been logged */

  gboolean is_persistent;
  LwProjectState *state;
};

static JsonObject *
get_root (LwProject *self)
{
  return lw_project_state_get_root (self->state);
}

gboolean
lw_project_is_project_path (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR) || g_str_has_suffix (path, ".json") ||
         g_str_has_suffix (path, ".lanewise");
}

/* The project file that opening @path reads, or that saving would make. */
static char *
find_file (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  if (g_str_has_suffix (absolute, "/.vscode/launch.json"))
    return g_canonicalize_filename ("../../" LW_PROJECT_FILE_NAME, absolute);
  if (g_file_test (absolute, G_FILE_TEST_IS_DIR))
    return g_build_filename (absolute, LW_PROJECT_FILE_NAME, NULL);
  return g_steal_pointer (&absolute);
}

static LwProject *
project_new (const char *inside, LwLog *log)
{
  LwProject *self = g_new0 (LwProject, 1);

  self->log = g_object_ref (log);
  self->base = g_path_get_dirname (inside);
  self->configurations = json_array_new ();
  self->notes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->state = lw_project_state_new (log);
  return self;
}

void
lw_project_free (LwProject *self)
{
  g_object_unref (self->log);
  g_free (self->path);
  g_free (self->base);
  g_free (self->file);
  json_array_unref (self->configurations);
  g_hash_table_unref (self->notes);
  lw_project_state_free (self->state);
  g_free (self);
}

static void
adopt (LwProject *self, JsonArray *configurations)
{
  json_array_ref (configurations);
  json_array_unref (self->configurations);
  self->configurations = configurations;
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

static JsonObject *
read_vscode_file (LwProject *self, const char *path, GError **error)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  JsonObject *root =
      lw_store_read_any (path, &(LwJsonReading){ .numbers_are_text = TRUE, .notes = notes }, error);

  lw_project_log_notes (self, path, notes);
  return root;
}

static gboolean
import (LwProject *self, GError **error)
{
  g_autofree char *path = g_build_filename (self->base, ".vscode", "launch.json", NULL);
  g_autofree char *tasks_path = g_build_filename (self->base, ".vscode", "tasks.json", NULL);
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) tasks_error = NULL;
  g_autoptr (JsonObject) launch = NULL;
  g_autoptr (JsonObject) tasks = NULL;
  g_autoptr (JsonArray) configurations = NULL;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  if ((launch = read_vscode_file (self, path, error)) == NULL)
    return FALSE;
  tasks = read_vscode_file (self, tasks_path, &tasks_error);
  if (tasks == NULL && !g_error_matches (tasks_error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    g_ptr_array_add (notes, g_strdup (tasks_error->message));

  configurations = lw_vscode_import (launch, tasks, notes);
  adopt (self, configurations);
  lw_configurations_list_ignored (configurations, notes);
  lw_project_log_notes (self, path, notes);
  return TRUE;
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
  return self->file != NULL && g_str_equal (self->path, self->base) &&
         !g_file_test (self->file, G_FILE_TEST_EXISTS);
}

gboolean
lw_project_reload (LwProject *self, GError **error)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (JsonObject) root = NULL;

  /* What could not be saved exists only here. */
  if (self->file == NULL ||
      (!self->is_persistent && lw_member_get (get_root (self), "configurations") != NULL))
    return TRUE;
  if (lw_project_is_imported (self))
    return import (self, error);

  root = lw_store_read_full (self->file, &(LwJsonReading){ .notes = notes }, error);
  if (root == NULL)
    return FALSE;
  if (!lw_configurations_check (lw_member_get_array (root, "configurations"), error))
    {
      g_prefix_error (error, "%s: ", self->file);
      return FALSE;
    }
  adopt (self, lw_member_get_array (root, "configurations"));
  json_object_foreach_member (root, note_unknown_key, notes);
  lw_configurations_list_ignored (self->configurations, notes);
  lw_project_log_notes (self, self->file, notes);
  return TRUE;
}

LwProject *
lw_project_new (const char *path, LwLog *log)
{
  g_autofree char *file = find_file (path);
  LwProject *self = project_new (file, log);
  gboolean is_folder =
      g_str_has_suffix (file, "/" LW_PROJECT_FILE_NAME) && g_file_test (path, G_FILE_TEST_EXISTS);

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
  json_array_add_object_element (self->configurations, configuration);
  return self;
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

gboolean
lw_project_set_configurations (LwProject *self, JsonArray *configurations, GError **error)
{
  g_autoptr (JsonArray) before = json_array_ref (self->configurations);
  g_autoptr (JsonObject) root = NULL;
  JsonArray *present;

  if (!lw_configurations_check (configurations, error))
    return FALSE;

  if (self->file == NULL || !self->is_persistent)
    json_object_set_array_member (get_root (self), "configurations",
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
      self->configurations, lw_member_get_string (get_root (self), "configuration"));

  if (selected == NULL && lw_elements_count (self->configurations) > 0)
    return json_array_get_object_element (self->configurations, 0);
  return selected;
}

gboolean
lw_project_select (LwProject *self, const char *name, GError **error)
{
  if (lw_configurations_find (self->configurations, name) == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("There is no configuration “%s”."), name);
  json_object_set_string_member (get_root (self), "configuration", name);
  return TRUE;
}

LwLaunch *
lw_project_dup_launch (LwProject *self, JsonObject *configuration)
{
  return configuration != NULL ? lw_launch_new (configuration, self->base, self->file != NULL)
                               : NULL;
}

gboolean
lw_project_is_approved (LwProject *self, const char *command)
{
  JsonArray *approved = lw_member_get_array (get_root (self), "approved");
  g_autofree char *text = NULL;

  if (command == NULL || self->file == NULL)
    return TRUE;

  text = lw_bytes_to_text (command);
  for (guint i = 0; i < lw_elements_count (approved); i++)
    if (g_strcmp0 (lw_json_node_get_string (json_array_get_element (approved, i)), text) == 0)
      return TRUE;
  return FALSE;
}

void
lw_project_approve (LwProject *self, const char *command)
{
  g_autofree char *text = NULL;

  if (lw_project_is_approved (self, command))
    return;
  if (lw_member_get_array (get_root (self), "approved") == NULL)
    json_object_set_array_member (get_root (self), "approved", json_array_new ());
  text = lw_bytes_to_text (command);
  json_array_add_string_element (lw_member_get_array (get_root (self), "approved"), text);
}

/* Of bytes. */
static GHashTable *
collect_commands (LwProject *self, JsonArray *configurations)
{
  GHashTable *commands = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < lw_elements_count (configurations); i++)
    {
      JsonObject *configuration = json_array_get_object_element (configurations, i);
      g_autoptr (LwLaunch) launch = lw_project_dup_launch (self, configuration);
      char *found[] = { lw_member_dup_bytes (configuration, "build"),
                        lw_member_dup_bytes (configuration, "server_command"),
                        lw_launch_dup_debugger_command (launch) };

      for (guint j = 0; j < G_N_ELEMENTS (found); j++)
        if (found[j] != NULL)
          g_hash_table_add (commands, found[j]);
    }
  return commands;
}

void
lw_project_approve_new (LwProject *self, JsonArray *before)
{
  g_autoptr (GHashTable) old = collect_commands (self, before);
  g_autoptr (GHashTable) present = collect_commands (self, self->configurations);
  g_autoptr (GList) commands = g_hash_table_get_keys (present);

  for (GList *command = commands; command != NULL; command = command->next)
    if (!g_hash_table_contains (old, command->data))
      lw_project_approve (self, command->data);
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
  if (self->file == NULL &&
      lw_elements_count (lw_member_get_array (get_root (self), "configurations")) > 0)
    adopt_saved (self, lw_member_get_array (get_root (self), "configurations"));
  return TRUE;
}

LwProjectState *
lw_project_get_state (LwProject *self)
{
  return self->state;
}
