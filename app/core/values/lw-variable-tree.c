#include "core/values/lw-variable-tree.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/memory/lw-pages.h"
#include "core/values/lw-variable-node.h"

typedef struct
{
  GListStore *store;
  GHashTable *rows;     /* by path */
  GHashTable *expanded; /* path → the guint64 index of the first child shown */
  char *turned;         /* the path of the row whose page the user has just turned */

  /* The keys of the roots whose rows are right for this view and epoch. */
  GHashTable *settled;
  LwView *view;
  guint epoch;
  LwVariable *selected; /* weak */
} LwVariableTreePrivate;

static guint row_wanted_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwVariableTree, lw_variable_tree, LW_TYPE_MODEL)

void
lw_variable_tree_set_selected (LwVariableTree *self, LwVariable *row)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  g_set_weak_pointer (&priv->selected, row);
}

void
lw_variable_tree_reveal (LwVariableTree *self, guint position)
{
  g_autoptr (LwVariable) row = g_list_model_get_item (lw_variable_tree_get_rows (self), position);

  lw_variable_tree_set_selected (self, row);
  g_signal_emit (self, row_wanted_signal, 0, position);
}

LwRoot *
lw_root_new (const char *key, const char *name)
{
  LwRoot *self = g_new0 (LwRoot, 1);

  self->key = g_strdup (key);
  self->name = g_strdup (name);
  return self;
}

void
lw_root_recall (LwRoot *self, const GArray *rows, guint index)
{
  self->recorded = lw_recorded_value_at (rows, index);
  self->n_below = lw_recorded_rows_skip (rows, index) - index - 1;
}

void
lw_root_free (LwRoot *self)
{
  g_free (self->key);
  g_free (self->name);
  g_clear_pointer (&self->value, lw_value_free);
  g_free (self);
}

/* A page that the user has turned takes over the rows of the last, whose widgets are slow to make.
 */
static LwVariable *
obtain_row (LwVariableTreePrivate *priv, const LwVariableNode *node, guint position)
{
  g_autofree char *page =
      priv->turned != NULL ? g_strconcat (priv->turned, LW_PATH_SEPARATOR, NULL) : NULL;
  LwVariable *row;

  if (page == NULL || !g_str_has_prefix (node->path, page))
    {
      row = g_hash_table_lookup (priv->rows, node->path);
      return row != NULL ? g_object_ref (row) : lw_variable_new (node->role, node->path);
    }

  row = g_list_model_get_item (G_LIST_MODEL (priv->store), position);
  if (row == NULL || !g_str_has_prefix (row->path, page))
    {
      g_clear_object (&row);
      return lw_variable_new (node->role, node->path);
    }

  g_hash_table_remove (priv->rows, row->path);
  row->role = node->role;
  if (lw_text_set (&row->path, node->path))
    lw_variable_forget_history (row);
  return row;
}

/* Appends @first, which it takes, and the rows under it, as they are. */
static void
keep_subtree (LwVariableTreePrivate *priv, LwVariable *first, guint root, GPtrArray *rows)
{
  g_autoptr (LwVariable) row = first;
  guint position;

  if (!row->is_expanded || !g_list_store_find (priv->store, row, &position))
    position = G_MAXINT;
  do
    {
      row->root = root;
      g_ptr_array_add (rows, row);
      row = g_list_model_get_item (G_LIST_MODEL (priv->store), ++position);
    }
  while (row != NULL && row->depth > 0);
}

static void
flatten (LwVariableTreePrivate *priv,
         GPtrArray *nodes,
         const LwView *view,
         guint depth,
         guint root,
         GPtrArray *rows)
{
  for (guint i = 0; i < nodes->len; i++)
    {
      LwVariableNode *node = g_ptr_array_index (nodes, i);
      LwVariable *row = obtain_row (priv, node, rows->len);

      lw_text_set (&row->name, node->name);
      if (node->is_settled)
        {
          keep_subtree (priv, row, i, rows);
          continue;
        }

      row->depth = depth;
      row->root = depth == 0 ? i : root;
      row->is_expanded = node->children != NULL;
      row->is_shadowed = node->is_shadowed;
      row->page_start = node->page_start;
      row->is_paged = node->is_paged;
      lw_text_set (&row->range, node->range);
      if (node->value != NULL)
        lw_variable_take_value (row, g_steal_pointer (&node->value), view);
      else
        lw_variable_forget_history (row);
      if (view != NULL && view->is_recorded)
        row->has_changed = node->has_changed;

      g_ptr_array_add (rows, row);
      if (node->children != NULL)
        flatten (priv, node->children, view, depth + 1, row->root, rows);
    }
}

static void
set_rows (LwVariableTreePrivate *priv, GPtrArray *rows)
{
  g_hash_table_remove_all (priv->rows);
  for (guint i = 0; i < rows->len; i++)
    {
      LwVariable *row = g_ptr_array_index (rows, i);

      g_hash_table_replace (priv->rows, row->path, g_object_ref (row));
      lw_row_changed (row);
    }
  lw_row_store_assign (priv->store, rows);
}

static void
show (LwVariableTree *self, GPtrArray *nodes, const LwView *view)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *turned = NULL;
  guint position;

  flatten (priv, nodes, view, 0, 0, rows);
  turned = g_steal_pointer (&priv->turned);
  set_rows (priv, rows);

  if (turned != NULL &&
      g_ptr_array_find (rows, g_hash_table_lookup (priv->rows, turned), &position) &&
      ++position < rows->len)
    lw_variable_tree_reveal (
        self, position + (LW_VARIABLE (rows->pdata[position])->role == LW_VARIABLE_EARLIER));
}

static LwVariableNode *
add_root_node (GPtrArray *nodes, LwRoot *root)
{
  LwVariableNode *node =
      lw_variable_nodes_add (nodes, root->name != NULL ? LW_VARIABLE_VALUE : LW_VARIABLE_NEW,
                             g_steal_pointer (&root->key), root->name);

  node->value = g_steal_pointer (&root->value);
  node->is_shadowed = root->is_shadowed;
  node->is_settled = root->is_settled;
  return node;
}

static GPtrArray *
list_root_nodes (LwVariableTree *self, const LwScope *scope)
{
  g_autoptr (GPtrArray) roots = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_root_free);
  GPtrArray *nodes = lw_variable_nodes_new ();

  LW_VARIABLE_TREE_GET_CLASS (self)->list_roots (self, scope, roots);
  for (guint i = 0; i < roots->len; i++)
    add_root_node (nodes, g_ptr_array_index (roots, i));
  return nodes;
}

static void
lw_variable_tree_recall (LwModel *model, const LwRecord *record, LwView *view)
{
  LwVariableTree *self = LW_VARIABLE_TREE (model);
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  g_autoptr (GPtrArray) roots = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_root_free);
  g_autoptr (GPtrArray) nodes = lw_variable_nodes_new ();

  g_hash_table_remove_all (priv->settled);
  LW_VARIABLE_TREE_GET_CLASS (self)->recall_roots (self, record, view, roots);
  for (guint i = 0; i < roots->len; i++)
    {
      LwRoot *root = g_ptr_array_index (roots, i);
      LwVariableNode *node = add_root_node (nodes, root);

      if (root->name == NULL)
        continue;
      lw_variable_node_recall (node, root->recorded, root->n_below, priv->expanded);
      node->value->source = root->is_shadowed ? NULL : g_strdup (root->name);
    }
  show (self, nodes, view);
}

static void
lw_variable_tree_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwVariableTree *self = LW_VARIABLE_TREE (model);
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  guint epoch = lw_inferior_get_epoch (lw_model_get_inferior (self));
  g_auto (LwScope) scope = { 0 };
  g_autoptr (LwPages) pages = lw_pages_new ();
  g_autoptr (GPtrArray) nodes = NULL;
  LwRecord *record;

  if (view != priv->view || epoch != priv->epoch)
    g_hash_table_remove_all (priv->settled);
  /* Saying that they are right keeps them from being forgotten while the others are read. */
  if (g_hash_table_size (priv->settled) > 0)
    lw_model_changed (self);

  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  scope.pages = pages;
  nodes = list_root_nodes (self, &scope);
  lw_variable_nodes_expand (nodes, &scope, priv->expanded);
  if (lw_job_is_cancelled (job))
    return;

  show (self, nodes, view);
  if ((record = lw_history_get_open (scope.inferior, view)) != NULL)
    LW_VARIABLE_TREE_GET_CLASS (self)->record_rows (
        self, record, lw_variables_record (G_LIST_MODEL (priv->store)));
  g_clear_pointer (&priv->view, lw_view_unref);
  priv->view = lw_view_ref (view);
  priv->epoch = epoch;
  for (guint i = 0; i < nodes->len; i++)
    g_hash_table_add (priv->settled,
                      g_strdup (((LwVariableNode *) g_ptr_array_index (nodes, i))->path));
}

gboolean
lw_variable_tree_is_settled (LwVariableTree *self, const char *key)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  return g_hash_table_contains (priv->settled, key);
}

static void
lw_variable_tree_invalidate (LwModel *model, gboolean is_over)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (LW_VARIABLE_TREE (model));
  GHashTableIter iter;
  gpointer row;

  g_hash_table_iter_init (&iter, priv->rows);
  while (is_over && g_hash_table_iter_next (&iter, NULL, &row))
    g_clear_pointer (&LW_VARIABLE (row)->origin, g_free);
}

/* While another stop is to come, the rows stay, and with them the scroll position. */
static void
lw_variable_tree_forget (LwModel *model)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (LW_VARIABLE_TREE (model));
  LwState state = lw_inferior_get_state (lw_model_get_inferior (model));
  GHashTableIter iter;
  gpointer row;

  g_hash_table_remove_all (priv->settled);
  if (state != LW_STATE_RUNNING && state != LW_STATE_STOPPED)
    {
      g_autoptr (GPtrArray) nodes = list_root_nodes (LW_VARIABLE_TREE (model), NULL);

      show (LW_VARIABLE_TREE (model), nodes, NULL);
      return;
    }

  for (g_hash_table_iter_init (&iter, priv->rows); g_hash_table_iter_next (&iter, NULL, &row);)
    {
      g_clear_pointer (&LW_VARIABLE (row)->value, lw_value_free);
      lw_row_changed (row);
    }
}

void
lw_variable_tree_roots_changed (LwVariableTree *self)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  g_autoptr (GPtrArray) nodes = list_root_nodes (self, NULL);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < nodes->len; i++)
    ((LwVariableNode *) g_ptr_array_index (nodes, i))->is_settled = TRUE;
  flatten (priv, nodes, NULL, 0, 0, rows);
  set_rows (priv, rows);
  lw_model_queue_refresh (self);
}

GListModel *
lw_variable_tree_get_rows (LwVariableTree *self)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  return G_LIST_MODEL (priv->store);
}

/* Has the root of @path read again. */
static void
unsettle (LwVariableTree *self, const char *path)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  g_autofree char *key = g_strndup (path, strcspn (path, LW_PATH_SEPARATOR));

  g_hash_table_remove (priv->settled, key);
  lw_model_queue_refresh (self);
}

static void
show_from (LwVariableTree *self, char *path, guint64 first)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  g_hash_table_replace (priv->expanded, path, g_memdup2 (&first, sizeof first));
  unsettle (self, path);
}

void
lw_variable_tree_set_expanded (LwVariableTree *self, LwVariable *row, gboolean expanded)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  guint position;

  if (expanded != row->is_expanded && g_list_store_find (priv->store, row, &position))
    lw_variable_tree_reveal (self, position);

  if (expanded && !row->is_expanded)
    show_from (self, g_strdup (row->path), 0);
  else if (!expanded && g_hash_table_remove (priv->expanded, row->path))
    unsettle (self, row->path);
}

/* @row is an array, or one of its paging rows. */
static void
turn_page (LwVariableTree *self, LwVariable *row, guint64 first)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  char *path = g_strdup (row->path);

  if (lw_variable_is_pager (row))
    *strrchr (path, *LW_PATH_SEPARATOR) = '\0';
  lw_text_set (&priv->turned, path);
  show_from (self, path, first);
}

void
lw_variable_tree_open (LwVariableTree *self, LwVariable *row)
{
  if (lw_variable_is_pager (row))
    turn_page (self, row, row->page_start);
  else
    lw_variable_tree_set_expanded (self, row, TRUE);
}

gboolean
lw_variable_tree_go_to_index (LwVariableTree *self,
                              LwVariable *row,
                              const char *index,
                              GError **error)
{
  g_autofree char *digits = g_strstrip (g_strdelimit (g_strdup (index), "[]", ' '));
  gboolean is_hex = g_str_has_prefix (digits, "0x");
  guint64 first;

  if (!g_ascii_string_to_unsigned (digits + (is_hex ? 2 : 0), is_hex ? 16 : 10, 0, G_MAXINT64,
                                   &first, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not an index."), index);
  if (row->value != NULL && !row->is_paged)
    return lw_fail (error, LW_ERROR_FAILED, _ ("“%s” has no elements."), row->name);

  turn_page (self, row, first);
  return TRUE;
}

LwVariable *
lw_variable_tree_find (LwVariableTree *self, const char *name)
{
  GListModel *rows = lw_variable_tree_get_rows (self);
  LwVariable *found = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, i);

      if (g_strcmp0 (row->name, name) == 0 &&
          (found == NULL || (found->is_expanded && !row->is_expanded)))
        found = row;
    }
  return found;
}

static void
lw_variable_tree_describe (LwModel *model, JsonBuilder *builder)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (LW_VARIABLE_TREE (model));
  GListModel *rows = G_LIST_MODEL (priv->store);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, i);
      const LwValue *value = row->value;
      const char *text = value != NULL ? value->text : row->range;

      if (row->role == LW_VARIABLE_NEW ||
          (!row->is_expanded && g_strcmp0 (row->name, lw_get_raw_view_name ()) == 0))
        continue;
      json_builder_begin_object (builder);
      lw_json_add_string (builder, "name", row->name);
      lw_json_add_string (builder, "value", text != NULL ? text : "");
      lw_json_add_string (builder, "type", value != NULL ? value->type : "");
      lw_json_add_int (builder, "depth", row->depth);
      lw_json_add_string (
          builder, "space",
          value != NULL && value->space != LW_SPACE_NONE ? lw_space_get_name (value->space) : NULL);
      lw_json_add_string (builder, "error",
                          value != NULL && value->error != NULL ? value->error->message : NULL);
      if (value != NULL && value->allocation != NULL)
        lw_json_add_string (builder, "allocation", value->allocation);
      lw_json_add_boolean (builder, "changed", value != NULL && row->has_changed);
      lw_json_add_boolean (builder, "shadowed", row->is_shadowed);
      lw_json_add_boolean (builder, "selected", row == priv->selected);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_variable_tree_finalize (GObject *object)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (LW_VARIABLE_TREE (object));

  g_object_unref (priv->store);
  g_hash_table_unref (priv->rows);
  g_hash_table_unref (priv->expanded);
  g_hash_table_unref (priv->settled);
  g_clear_pointer (&priv->view, lw_view_unref);
  g_free (priv->turned);
  g_clear_weak_pointer (&priv->selected);

  G_OBJECT_CLASS (lw_variable_tree_parent_class)->finalize (object);
}

static void
lw_variable_tree_class_init (LwVariableTreeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_variable_tree_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_variable_tree_refresh;
  LW_MODEL_CLASS (klass)->recall = lw_variable_tree_recall;
  LW_MODEL_CLASS (klass)->forget = lw_variable_tree_forget;
  LW_MODEL_CLASS (klass)->invalidate = lw_variable_tree_invalidate;
  LW_MODEL_CLASS (klass)->describe = lw_variable_tree_describe;
  row_wanted_signal = g_signal_new ("row-wanted", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
lw_variable_tree_init (LwVariableTree *self)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  priv->store = g_list_store_new (LW_TYPE_VARIABLE);
  priv->rows = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
  priv->settled = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  priv->expanded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}
