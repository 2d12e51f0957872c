#include "core/project/lw-project-state.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "core/base/lw-text.h"
#include "core/project/lw-configuration.h"
#include "core/project/lw-store.h"

struct _LwProjectState
{
  LwLog *log;
  JsonObject *root;
  char *path; /* NULL if the state is not to be written */
  char *text; /* the root as it was last read or written; NULL if the file is gone */

  /* While it runs, all but the log and the root are the writer's. */
  GThread *writer;
  char *new_text;
  GError *error;
};

LwProjectState *
lw_project_state_new (LwLog *log)
{
  LwProjectState *self = g_new0 (LwProjectState, 1);

  self->log = g_object_ref (log);
  self->root = lw_store_new ();
  return self;
}

void
lw_project_state_free (LwProjectState *self)
{
  lw_project_state_finish_saving (self, NULL);
  g_object_unref (self->log);
  json_object_unref (self->root);
  g_free (self->path);
  g_free (self->text);
  g_free (self);
}

/* The same through any symbolic link. */
static char *
build_path (const char *owner)
{
  g_autofree char *real = realpath (owner, NULL);
  g_autofree char *hash =
      g_compute_checksum_for_string (G_CHECKSUM_SHA256, real != NULL ? real : owner, -1);
  g_autofree char *stem = g_path_get_basename (real != NULL ? real : owner);
  g_autofree char *name =
      g_strdup_printf ("projects/%.40s-%.32s.json",
                       g_strcanon (stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_'), hash);

  return lw_store_build_state_path (name);
}

void
lw_project_state_set_aside (LwProjectState *self, const char *key)
{
  g_autofree char *cause = NULL;
  g_autoptr (GError) error = NULL;

  lw_project_state_finish_saving (self, NULL);
  json_object_remove_member (self->root, key);
  g_clear_pointer (&self->text, g_free);
  if (self->path == NULL || !g_file_test (self->path, G_FILE_TEST_EXISTS))
    return;

  cause = g_strdup_printf (_ ("“%s” is damaged: its “%s” cannot be read."), self->path, key);
  if (!lw_store_set_aside (self->path, cause, self->log, &error))
    {
      lw_log_add (self->log, LW_LOG_ERROR, "%s", error->message);
      g_clear_pointer (&self->path, g_free);
    }
}

static void
check_members (LwProjectState *self)
{
  static const struct
  {
    const char *key;
    JsonNodeType type;
  } members[] = {
    { "approved", JSON_NODE_ARRAY },        { "configurations", JSON_NODE_ARRAY },
    { "source_mappings", JSON_NODE_ARRAY }, { "breakpoints", JSON_NODE_ARRAY },
    { "docks", JSON_NODE_OBJECT },          { "layout", JSON_NODE_OBJECT },
  };
  JsonArray *configurations = lw_member_get_array (self->root, "configurations");

  if (configurations != NULL && !lw_configurations_check (configurations, NULL))
    lw_project_state_set_aside (self, "configurations");
  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    {
      JsonNode *node = lw_member_get (self->root, members[i].key);

      if (node != NULL && JSON_NODE_TYPE (node) != members[i].type)
        lw_project_state_set_aside (self, members[i].key);
    }
}

gboolean
lw_project_state_read (LwProjectState *self, const char *owner, GError **error)
{
  g_autofree char *path = build_path (owner);
  JsonObject *root = lw_store_read_or_new (path, self->log, error);

  if (root == NULL)
    return FALSE;

  json_object_unref (self->root);
  self->root = root;
  self->path = g_steal_pointer (&path);
  self->text = lw_json_print (root);
  check_members (self);
  lw_member_set_bytes (root, "path", owner);
  return TRUE;
}

JsonObject *
lw_project_state_get_root (LwProjectState *self)
{
  return self->root;
}

/* Another window may be on the same project, so only what has changed here is written. */
static gpointer
write_changes (gpointer data)
{
  LwProjectState *self = data;

  if (lw_store_update (self->path, self->text, self->new_text, &self->error))
    lw_text_set (&self->text, self->new_text);
  g_clear_pointer (&self->new_text, g_free);
  return NULL;
}

void
lw_project_state_start_saving (LwProjectState *self)
{
  g_autofree char *text = lw_json_print (self->root);

  g_return_if_fail (self->writer == NULL && self->error == NULL);

  if (self->path == NULL || g_strcmp0 (text, self->text) == 0 ||
      !lw_store_prepare (self->path, self->log, &self->error))
    return;

  self->new_text = g_steal_pointer (&text);
  self->writer = g_thread_new ("state", write_changes, self);
}

gboolean
lw_project_state_finish_saving (LwProjectState *self, GError **error)
{
  if (self->writer != NULL)
    g_thread_join (g_steal_pointer (&self->writer));
  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}
