#include "core/capture/lw-node-list.h"

#include <string.h>

#include "recorder/lw-link.h"

/* A monitor writes four times a second while it gathers, and at least every ten seconds while it
 * looks for progress. The nodes' clocks are not compared. */
#define GATHERING_SILENCE (10 * G_TIME_SPAN_SECOND)
#define WATCHING_SILENCE (30 * G_TIME_SPAN_SECOND)

typedef struct
{
  LwNodeState state;
  gint64 changed;
  gboolean is_own;
  gboolean is_listed;
} Node;

struct _LwNodeList
{
  char *run;
  GHashTable *nodes; /* by the paths of their states */
  gint64 now;
  gint64 last_end; /* when a node ended, which is progress */
};

LwNodeList *
lw_node_list_new (const char *run)
{
  LwNodeList *self = g_new0 (LwNodeList, 1);

  self->run = g_strdup (run);
  self->nodes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
lw_node_list_free (LwNodeList *self)
{
  g_hash_table_unref (self->nodes);
  g_free (self->run);
  g_free (self);
}

static GPtrArray *
list_paths (LwNodeList *self)
{
  g_autofree char *folder = g_path_get_dirname (self->run);
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_str_has_prefix (name, LW_RUN_FOLDER_PREFIX))
      {
        g_autofree char *run = g_build_filename (folder, name, NULL);

        lw_run_folder_list_nodes (run, paths);
      }
  return paths;
}

void
lw_node_list_update (LwNodeList *self, gint64 now)
{
  g_autoptr (GPtrArray) paths = list_paths (self);
  GHashTableIter iter;
  Node *node;

  self->now = now;
  for (guint i = 0; i < paths->len; i++)
    {
      const char *path = paths->pdata[i];
      guint64 count;

      node = g_hash_table_lookup (self->nodes, path);
      if (node == NULL)
        {
          g_hash_table_insert (self->nodes, g_strdup (path), node = g_new0 (Node, 1));
          node->changed = now;
          node->is_own = g_str_has_prefix (path, self->run);
        }
      node->is_listed = TRUE;
      count = node->state.count;
      if (node->state.has_ended || !lw_state_read (path, &node->state, sizeof node->state))
        continue;
      node->changed = node->state.count != count ? now : node->changed;
      self->last_end = node->state.has_ended ? now : self->last_end;
    }

  /* Another run removes its states as it ends. */
  for (g_hash_table_iter_init (&iter, self->nodes);
       g_hash_table_iter_next (&iter, NULL, (gpointer) &node); node->is_listed = FALSE)
    if (!node->is_listed && !node->is_own && !node->state.has_ended)
      {
        node->state.has_ended = TRUE;
        self->last_end = now;
      }
}

gboolean
lw_node_list_has_gathered (LwNodeList *self, guint number, gint64 since)
{
  GHashTableIter iter;
  const Node *node;

  for (g_hash_table_iter_init (&iter, self->nodes);
       g_hash_table_iter_next (&iter, NULL, (gpointer) &node);)
    if (!node->state.has_ended && node->state.gathered < number &&
        self->now - MAX (node->changed, since) < GATHERING_SILENCE)
      return FALSE;
  return TRUE;
}

static gboolean
has_dumped (gpointer path, gpointer node, gpointer number)
{
  return ((Node *) node)->state.dumped == GPOINTER_TO_UINT (number);
}

gboolean
lw_node_list_has_dumped (LwNodeList *self, guint number)
{
  return g_hash_table_find (self->nodes, has_dumped, GUINT_TO_POINTER (number)) != NULL;
}

LwJobVerdict
lw_node_list_judge (LwNodeList *self, GTimeSpan hang_after)
{
  g_autofree char *failed = NULL;
  gboolean is_silent = FALSE;
  LwNodeState sum = { 0 };
  GHashTableIter iter;
  const Node *node;

  if (self->now - self->last_end < hang_after)
    return LW_JOB_MOVES;
  for (g_hash_table_iter_init (&iter, self->nodes);
       g_hash_table_iter_next (&iter, NULL, (gpointer) &node);)
    {
      GTimeSpan silence = self->now - node->changed;

      /* What a run has left behind that was killed with its monitor. */
      if (!node->state.has_ended && silence > WATCHING_SILENCE && !node->is_own)
        continue;
      sum.n_ranks += node->state.n_ranks;
      sum.n_ranks_expected = MAX (sum.n_ranks_expected, node->state.n_ranks_expected);
      if (node->state.has_ended)
        continue;
      if (silence > WATCHING_SILENCE)
        is_silent = TRUE;
      else if (node->state.idle < hang_after || silence > hang_after / 4 + G_TIME_SPAN_SECOND)
        return LW_JOB_MOVES;
      sum.has_ranks |= node->state.has_ranks;
      sum.has_clients |= node->state.has_clients;
    }

  failed = lw_node_list_dup_failed_hosts (self);
  return is_silent || failed != NULL || sum.n_ranks < sum.n_ranks_expected ||
                 (sum.has_clients && !sum.has_ranks)
             ? LW_JOB_UNSEEN
             : LW_JOB_HANGS;
}

guint
lw_node_list_count (LwNodeList *self, guint *n_processes)
{
  GHashTableIter iter;
  const Node *node;
  guint count = 0;
  guint sum = 0;

  for (g_hash_table_iter_init (&iter, self->nodes);
       g_hash_table_iter_next (&iter, NULL, (gpointer) &node);)
    if (node->is_own && !node->state.has_ended)
      {
        count++;
        sum += node->state.n_processes;
      }
  if (n_processes != NULL)
    *n_processes = sum;
  return count;
}

char *
lw_node_list_dup_failed_hosts (LwNodeList *self)
{
  g_autoptr (GDir) entries = g_dir_open (self->run, 0, NULL);
  GString *hosts = g_string_new (NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_str_has_prefix (name, LW_LINK_FAILURE_PREFIX))
      g_string_append_printf (hosts, "%s%s", hosts->len > 0 ? ", " : "",
                              name + strlen (LW_LINK_FAILURE_PREFIX));
  return g_string_free (hosts, hosts->len == 0);
}
