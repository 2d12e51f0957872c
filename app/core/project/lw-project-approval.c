/* What the user has allowed a project to run. */

#include "core/base/lw-words.h"
#include "core/project/lw-project-private.h"

gboolean
lw_project_is_approved (LwProject *self, const char *command)
{
  JsonArray *approved = lw_member_get_array (lw_project_get_root (self), "approved");
  g_autofree char *text = NULL;

  if (command == NULL || self->file == NULL || self->approves_all)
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
  if (lw_member_get_array (lw_project_get_root (self), "approved") == NULL)
    json_object_set_array_member (lw_project_get_root (self), "approved", json_array_new ());
  text = lw_bytes_to_text (command);
  json_array_add_string_element (lw_member_get_array (lw_project_get_root (self), "approved"),
                                 text);
}

void
lw_project_approve_all (LwProject *self)
{
  self->approves_all = TRUE;
}

/* Of bytes. */
static GHashTable *
collect_commands (LwProject *self, JsonArray *configurations)
{
  GHashTable *set = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) commands = g_ptr_array_new ();

  for (guint i = 0; i < lw_elements_count (configurations); i++)
    {
      g_autoptr (LwLaunch) launch =
          lw_project_dup_launch (self, json_array_get_object_element (configurations, i));

      lw_launch_list_commands (launch, LW_WORK_CLEAN, commands);
      lw_launch_list_commands (launch, LW_WORK_START, commands);
    }
  for (guint i = 0; i < commands->len; i++)
    g_hash_table_add (set, commands->pdata[i]);
  return set;
}

void
lw_project_approve_new (LwProject *self, JsonArray *before)
{
  g_autoptr (GHashTable) old = collect_commands (self, before);
  g_autoptr (GHashTable) present = collect_commands (self, self->own);
  g_autoptr (GList) commands = g_hash_table_get_keys (present);

  for (GList *command = commands; command != NULL; command = command->next)
    if (!g_hash_table_contains (old, command->data))
      lw_project_approve (self, command->data);
}
