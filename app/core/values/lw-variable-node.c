#include "core/values/lw-variable-node.h"

#include <glib/gi18n.h>

typedef struct
{
  GPtrArray *nodes;
  const LwScope *scope;
  GHashTable *expanded;
} Level;

static void
node_free (gpointer data)
{
  LwVariableNode *node = data;

  g_free (node->path);
  g_free (node->name);
  g_free (node->range);
  g_clear_pointer (&node->value, lw_value_free);
  g_clear_pointer (&node->children, g_ptr_array_unref);
  g_free (node);
}

GPtrArray *
lw_variable_nodes_new (void)
{
  return g_ptr_array_new_with_free_func (node_free);
}

LwVariableNode *
lw_variable_nodes_add (GPtrArray *nodes, LwVariableRole role, char *path, const char *name)
{
  LwVariableNode *node = g_new0 (LwVariableNode, 1);

  node->role = role;
  node->path = path;
  node->name = g_strdup (name);
  g_ptr_array_add (nodes, node);
  return node;
}

static char *
describe_range (const LwValue *parent, guint64 first, guint count)
{
  unsigned long long last = first + count - 1;

  if (count == 0)
    return NULL;
  if (parent->length == 0)
    return g_strdup_printf (_ ("%llu–%llu"), (unsigned long long) first, last);
  return g_strdup_printf (_ ("%llu–%llu of %llu"), (unsigned long long) first, last,
                          (unsigned long long) parent->length);
}

static void
add_pager (LwVariableNode *parent, LwVariableRole role, guint64 page_start, const char *range)
{
  char *path =
      g_strconcat (parent->path, LW_PATH_SEPARATOR, role == LW_VARIABLE_LATER ? ">" : "<", NULL);
  LwVariableNode *pager = lw_variable_nodes_add (
      parent->children, role, path, role == LW_VARIABLE_LATER ? _ ("[More…]") : _ ("[Earlier…]"));

  pager->page_start = page_start;
  pager->range = g_strdup (range);
}

static void
expand_node (LwJob *job, guint index, gpointer data)
{
  Level *level = data;
  LwVariableNode *node = g_ptr_array_index (level->nodes, index);
  guint page = level->scope->max_elements;
  const guint64 *start = g_hash_table_lookup (level->expanded, node->path);
  g_autoptr (GPtrArray) values = NULL;
  g_autofree char *range = NULL;
  LwValue *raw;
  guint64 first;
  gboolean more;

  if (node->value == NULL || !node->value->has_children)
    return;
  node->is_paged = lw_value_is_paged (level->scope, node->value);
  if (start == NULL)
    return;

  first = node->is_paged ? *start : 0;
  if (node->value->length > 0)
    first = MIN (first, node->value->length - 1);
  values = lw_value_list_children (level->scope, node->value, first, page, &more);
  g_ptr_array_set_free_func (values, NULL);
  range = describe_range (node->value, first, values->len);

  node->children = lw_variable_nodes_new ();
  if (first > 0)
    add_pager (node, LW_VARIABLE_EARLIER, first - MIN (first, page), range);
  for (guint i = 0; i < values->len; i++)
    {
      LwValue *value = g_ptr_array_index (values, i);

      lw_variable_nodes_add (
          node->children, LW_VARIABLE_VALUE,
          g_strdup_printf ("%s" LW_PATH_SEPARATOR "%u %s", node->path, i, value->name), value->name)
          ->value = value;
    }
  if (more)
    add_pager (node, LW_VARIABLE_LATER, first + page, range);
  if ((raw = lw_value_new_raw (node->value)) != NULL)
    lw_variable_nodes_add (node->children, LW_VARIABLE_VALUE,
                           g_strconcat (node->path, LW_PATH_SEPARATOR, "!", NULL), raw->name)
        ->value = raw;

  lw_variable_nodes_expand (node->children, level->scope, level->expanded);
}

void
lw_variable_nodes_expand (GPtrArray *nodes, const LwScope *scope, GHashTable *expanded)
{
  lw_job_for_each (scope->job, nodes->len, expand_node, &(Level){ nodes, scope, expanded });
}
