/* Finds the files of Visual Studio Code: those in .vscode, and a .code-workspace. */

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/project/lw-lone-source.h"
#include "core/project/lw-project-private.h"
#include "core/project/lw-store.h"
#include "core/project/lw-vscode.h"

#define MAX_FOLDERS 64

static JsonObject *
read_file (LwProject *self, const char *path, GError **error)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  JsonObject *root =
      lw_store_read_any (path, &(LwJsonReading){ .numbers_are_text = TRUE, .notes = notes }, error);

  lw_project_log_notes (self, path, notes);
  return root;
}

/* The project can do without the file, so what is wrong with it is only said. */
static JsonObject *
read_tasks (LwProject *self, const char *folder)
{
  g_autofree char *path = g_build_filename (folder, ".vscode", "tasks.json", NULL);
  g_autoptr (GPtrArray) notes = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  JsonObject *root =
      lw_file_test (path, G_FILE_TEST_EXISTS) ? read_file (self, path, &error) : NULL;

  if (error != NULL)
    g_ptr_array_add (notes, error->message);
  lw_project_log_notes (self, path, notes);
  return root;
}

/* An empty object for a project that is no workspace. */
static JsonObject *
read_workspace (LwProject *self, GError **error)
{
  return g_str_has_suffix (self->path, LW_WORKSPACE_SUFFIX) ? read_file (self, self->path, error)
                                                            : json_object_new ();
}

static void
read_folders (LwProject *self, JsonArray *folders)
{
  g_autofree char *home = g_path_get_dirname (self->path);

  for (guint i = 0; i < MIN (lw_elements_count (folders), MAX_FOLDERS); i++)
    {
      JsonObject *folder = lw_element_get_object (folders, i);
      g_autofree char *written = lw_member_dup_bytes (folder, "path");
      g_autofree char *path = g_canonicalize_filename (written != NULL ? written : ".", home);
      g_autofree char *base_name = g_filename_display_basename (path);
      const char *name = lw_member_get_string (folder, "name");

      if (written == NULL || !lw_file_test (path, G_FILE_TEST_IS_DIR))
        continue;
      if (json_object_get_size (self->folders) == 0)
        {
          g_free (self->file);
          self->file = g_build_filename (path, LW_PROJECT_FILE_NAME, NULL);
          lw_text_set (&self->base, path);
        }
      lw_member_set_bytes (self->folders, name != NULL ? name : base_name, path);
    }
}

gboolean
lw_project_read_surroundings (LwProject *self, GError **error)
{
  g_autoptr (JsonObject) workspace = read_workspace (self, error);
  g_autoptr (JsonObject) settings = NULL;
  g_autofree char *path = NULL;

  if (workspace == NULL)
    return FALSE;

  g_clear_pointer (&self->folders, json_object_unref);
  g_clear_pointer (&self->settings, json_object_unref);
  self->folders = json_object_new ();
  self->settings = json_object_new ();
  read_folders (self, lw_member_get_array (workspace, "folders"));
  /* Most of it is about other things, so its faults are not worth a word. */
  path = g_build_filename (self->base, ".vscode", "settings.json", NULL);
  settings = lw_store_read_any (path, &(LwJsonReading){ .numbers_are_text = TRUE }, NULL);
  lw_json_overlay (self->settings, lw_member_get_object (workspace, "settings"));
  lw_json_overlay (self->settings, settings);
  return TRUE;
}

/* @to as seen from @from, so that a saved project can be moved. */
static char *
dup_route (const char *from, const char *to)
{
  g_autoptr (GFile) start = g_file_new_for_path (from);
  g_autoptr (GFile) end = g_file_new_for_path (to);
  g_autofree char *parent = g_path_get_dirname (from);
  g_autofree char *rest = NULL;

  if (g_file_equal (start, end))
    return g_strdup ("");
  if (g_file_has_prefix (end, start))
    return g_file_get_relative_path (start, end);
  rest = dup_route (parent, to);
  return g_build_filename ("..", rest, NULL);
}

typedef struct
{
  LwProject *project;
  JsonObject *workspace;
  JsonArray *configurations;
} Import;

/* @launch is from the file @path, and its relative paths start at @folder. */
static void
add_entries (
    Import *import, JsonObject *launch, JsonObject *tasks, const char *path, const char *folder)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (JsonArray) entries = lw_vscode_import (launch, tasks, notes);
  g_autofree char *route = dup_route (import->project->base, folder);

  lw_configurations_list_ignored (entries, notes);
  lw_project_log_notes (import->project, path, notes);
  for (guint i = 0; i < lw_elements_count (entries) &&
                    lw_elements_count (import->configurations) < LW_MAX_CONFIGURATIONS;
       i++)
    {
      JsonObject *entry = json_array_get_object_element (entries, i);
      g_autofree char *name = lw_configurations_make_name (import->configurations,
                                                           lw_member_get_string (entry, "name"));

      json_object_set_string_member (entry, "name", name);
      lw_member_set_bytes (entry, "root", route);
      json_array_add_object_element (import->configurations, json_object_ref (entry));
    }
}

static gboolean
import_folder (Import *import, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, ".vscode", "launch.json", NULL);
  g_autoptr (JsonObject) launch = NULL;
  g_autoptr (JsonObject) tasks = NULL;

  if (!lw_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  if ((launch = read_file (import->project, path, error)) == NULL)
    return FALSE;
  tasks = read_tasks (import->project, folder);
  add_entries (import, launch,
               tasks != NULL ? tasks : lw_member_get_object (import->workspace, "tasks"), path,
               folder);
  return TRUE;
}

static void
import_workspace (Import *import)
{
  LwProject *project = import->project;
  JsonObject *launch = lw_member_get_object (import->workspace, "launch");
  JsonObject *tasks = lw_member_get_object (import->workspace, "tasks");
  g_autoptr (JsonObject) folder_tasks = NULL;

  /* It was a setting at first. */
  if (launch == NULL)
    launch = lw_member_get_object (lw_member_get_object (import->workspace, "settings"), "launch");
  if (launch == NULL)
    return;
  if (tasks == NULL)
    tasks = folder_tasks = read_tasks (project, project->base);
  add_entries (import, launch, tasks, project->path, project->base);
}

JsonArray *
lw_project_import (LwProject *self, GError **error)
{
  g_autoptr (JsonObject) workspace = read_workspace (self, error);
  g_autoptr (JsonArray) configurations = json_array_new ();
  g_autoptr (GList) names = json_object_get_members (self->folders);
  g_autofree char *makefile = g_build_filename (self->base, "Makefile", NULL);
  Import import = { self, workspace, configurations };

  if (workspace == NULL)
    return NULL;
  import_workspace (&import);
  if (names == NULL && !import_folder (&import, self->base, error))
    return NULL;
  for (GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *folder = lw_member_dup_bytes (self->folders, name->data);

      if (!import_folder (&import, folder, error))
        return NULL;
    }

  if (lw_elements_count (configurations) == 0 && self->build_system == NULL &&
      !lw_file_test (makefile, G_FILE_TEST_EXISTS))
    return lw_lone_source_list (self->base);
  return g_steal_pointer (&configurations);
}
