/* The rows of a variable tree, into a record and back. */

#include <string.h>

#include "core/values/lw-value-record.h"
#include "core/values/lw-variable-node.h"

GArray *
lw_variables_record (GListModel *rows)
{
  GArray *values = lw_recorded_values_new ();

  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, i);
      g_autoptr (LwValue) missing = lw_variable_is_pager (row) ? lw_value_recall (NULL) : NULL;
      const char *separator = strrchr (row->path, *LW_PATH_SEPARATOR);
      LwRecordedValue *value;

      if (row->value == NULL && missing == NULL)
        continue;

      value = lw_value_record_in (missing != NULL ? missing : row->value, values);
      lw_recorded_text_set (&value->key, separator != NULL ? separator + 1 : row->path);
      lw_recorded_text_set (&value->name, row->name);
      value->level = (gint16) MIN (row->depth, G_MAXINT16);
      value->has_changed = row->has_changed != FALSE;
      value->is_shadowed = row->is_shadowed != FALSE;
    }
  return values;
}

static LwVariableNode *
add_child (LwVariableNode *parent, const char *key, const char *name)
{
  return lw_variable_nodes_add (parent->children, LW_VARIABLE_VALUE,
                                g_strconcat (parent->path, LW_PATH_SEPARATOR, key, NULL), name);
}

void
lw_variable_node_recall (LwVariableNode *self,
                         const LwRecordedValue *value,
                         guint n_below,
                         GHashTable *expanded)
{
  self->value = lw_value_recall (value);
  self->has_changed = value != NULL && value->has_changed;
  if (!self->value->has_children || !g_hash_table_contains (expanded, self->path))
    return;

  self->children = lw_variable_nodes_new ();
  if (n_below == 0)
    add_child (self, "?", "…")->value = lw_value_recall (NULL);

  for (guint i = 1, end; i <= n_below; i = end)
    {
      for (end = i + 1; end <= n_below && value[end].level > value[i].level;)
        end++;
      lw_variable_node_recall (add_child (self, value[i].key, value[i].name), &value[i],
                               end - i - 1, expanded);
    }
}
