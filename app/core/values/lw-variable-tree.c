#include "core/values/lw-variable-tree.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"

/* Joins the names in a path. No name holds one. */
#define SEPARATOR "\n"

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
} LwVariableTreePrivate;

/* A row in the making, which belongs to the job. */
typedef struct
{
  LwVariableRole role;
  char *path;
  char *name;
  LwValue *value;
  gboolean is_shadowed;
  gboolean is_settled;
  guint64 page_start;
  gboolean is_paged;
  char *range;
  GPtrArray *children; /* NULL unless expanded */
} Node;

typedef struct
{
  LwVariableTreePrivate *priv;
  const LwScope *scope;
  GPtrArray *nodes;
} Level;

static guint row_wanted_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwVariableTree, lw_variable_tree, LW_TYPE_MODEL)

LwRoot *
lw_root_new (const char *key, const char *name)
{
  LwRoot *self = g_new0 (LwRoot, 1);

  self->key = g_strdup (key);
  self->name = g_strdup (name);
  return self;
}

static void
lw_root_free (LwRoot *self)
{
  g_free (self->key);
  g_free (self->name);
  g_clear_pointer (&self->value, lw_value_free);
  g_free (self);
}

static void
node_free (gpointer data)
{
  Node *node = data;

  g_free (node->path);
  g_free (node->name);
  g_free (node->range);
  g_clear_pointer (&node->value, lw_value_free);
  g_clear_pointer (&node->children, g_ptr_array_unref);
  g_free (node);
}

static Node *
add_node (GPtrArray *nodes, LwVariableRole role, char *path, const char *name)
{
  Node *node = g_new0 (Node, 1);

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
add_pager (Node *parent, LwVariableRole role, guint64 page_start, const char *range)
{
  char *path = g_strconcat (parent->path, SEPARATOR, role == LW_VARIABLE_LATER ? ">" : "<", NULL);
  Node *pager = add_node (parent->children, role, path,
                          role == LW_VARIABLE_LATER ? _ ("[More…]") : _ ("[Earlier…]"));

  pager->page_start = page_start;
  pager->range = g_strdup (range);
}

static void expand_level (LwVariableTreePrivate *priv, const LwScope *scope, GPtrArray *nodes);

static void
expand_node (LwJob *job, guint index, gpointer data)
{
  Level *level = data;
  Node *node = g_ptr_array_index (level->nodes, index);
  guint page = level->scope->max_elements;
  const guint64 *start = g_hash_table_lookup (level->priv->expanded, node->path);
  g_autoptr (GPtrArray) values = NULL;
  g_autofree char *range = NULL;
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

  node->children = g_ptr_array_new_with_free_func (node_free);
  if (first > 0)
    add_pager (node, LW_VARIABLE_EARLIER, first - MIN (first, page), range);
  for (guint i = 0; i < values->len; i++)
    {
      LwValue *value = g_ptr_array_index (values, i);

      add_node (node->children, LW_VARIABLE_VALUE,
                g_strdup_printf ("%s" SEPARATOR "%u %s", node->path, i, value->name), value->name)
          ->value = value;
    }
  if (more)
    add_pager (node, LW_VARIABLE_LATER, first + page, range);

  expand_level (level->priv, level->scope, node->children);
}

static void
expand_level (LwVariableTreePrivate *priv, const LwScope *scope, GPtrArray *nodes)
{
  lw_job_for_each (scope->job, nodes->len, expand_node, &(Level){ priv, scope, nodes });
}

/* A page that the user has turned takes over the rows of the last, whose widgets are slow to make.
 */
static LwVariable *
obtain_row (LwVariableTreePrivate *priv, const Node *node, guint position)
{
  g_autofree char *page = priv->turned != NULL ? g_strconcat (priv->turned, SEPARATOR, NULL) : NULL;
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
      Node *node = g_ptr_array_index (nodes, i);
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
    g_signal_emit (self, row_wanted_signal, 0,
                   position + (LW_VARIABLE (rows->pdata[position])->role == LW_VARIABLE_EARLIER));
}

static GPtrArray *
list_root_nodes (LwVariableTree *self, const LwScope *scope)
{
  g_autoptr (GPtrArray) roots = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_root_free);
  GPtrArray *nodes = g_ptr_array_new_with_free_func (node_free);

  LW_VARIABLE_TREE_GET_CLASS (self)->list_roots (self, scope, roots);
  for (guint i = 0; i < roots->len; i++)
    {
      LwRoot *root = g_ptr_array_index (roots, i);
      Node *node = add_node (nodes, root->name != NULL ? LW_VARIABLE_VALUE : LW_VARIABLE_NEW,
                             g_steal_pointer (&root->key), root->name);

      node->value = g_steal_pointer (&root->value);
      node->is_shadowed = root->is_shadowed;
      node->is_settled = root->is_settled;
    }
  return nodes;
}

static void
lw_variable_tree_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwVariableTree *self = LW_VARIABLE_TREE (model);
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  guint epoch = lw_session_get_epoch (lw_model_get_session (self));
  g_auto (LwScope) scope = { 0 };
  g_autoptr (GPtrArray) nodes = NULL;

  if (view != priv->view || epoch != priv->epoch)
    g_hash_table_remove_all (priv->settled);
  /* Saying that they are right keeps them from being forgotten while the others are read. */
  if (g_hash_table_size (priv->settled) > 0)
    lw_model_changed (self);

  lw_scope_init (&scope, lw_model_get_session (self), job, view);
  nodes = list_root_nodes (self, &scope);
  expand_level (priv, &scope, nodes);
  if (lw_job_is_cancelled (job))
    return;

  show (self, nodes, view);
  g_clear_pointer (&priv->view, lw_view_unref);
  priv->view = lw_view_ref (view);
  priv->epoch = epoch;
  for (guint i = 0; i < nodes->len; i++)
    g_hash_table_add (priv->settled, g_strdup (((Node *) g_ptr_array_index (nodes, i))->path));
}

/* For list_roots: whether the root with that @key need not be read again. */
gboolean
lw_variable_tree_is_settled (LwVariableTree *self, const char *key)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  return g_hash_table_contains (priv->settled, key);
}

/* While another stop is to come, the rows stay, and with them the scroll position. */
static void
lw_variable_tree_forget (LwModel *model)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (LW_VARIABLE_TREE (model));
  LwState state = lw_session_get_state (lw_model_get_session (model));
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

/* For subclasses whose roots the user edits. The rows follow at once, and new values later. */
void
lw_variable_tree_roots_changed (LwVariableTree *self)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  g_autoptr (GPtrArray) nodes = list_root_nodes (self, NULL);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < nodes->len; i++)
    ((Node *) g_ptr_array_index (nodes, i))->is_settled = TRUE;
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
  g_autofree char *key = g_strndup (path, strcspn (path, SEPARATOR));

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
    g_signal_emit (self, row_wanted_signal, 0, position);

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
    *strrchr (path, *SEPARATOR) = '\0';
  lw_text_set (&priv->turned, path);
  show_from (self, path, first);
}

/* Expands a row, or follows a paging row. */
void
lw_variable_tree_open (LwVariableTree *self, LwVariable *row)
{
  if (lw_variable_is_pager (row))
    turn_page (self, row, row->page_start);
  else
    lw_variable_tree_set_expanded (self, row, TRUE);
}

/* Shows the elements from @index on. @row is an array, or one of its paging rows. */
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

/* The first row of that name that is not expanded, else the first that is. NULL if there is none.
 */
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
lw_variable_tree_finalize (GObject *object)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (LW_VARIABLE_TREE (object));

  g_object_unref (priv->store);
  g_hash_table_unref (priv->rows);
  g_hash_table_unref (priv->expanded);
  g_hash_table_unref (priv->settled);
  g_clear_pointer (&priv->view, lw_view_unref);
  g_free (priv->turned);

  G_OBJECT_CLASS (lw_variable_tree_parent_class)->finalize (object);
}

static void
lw_variable_tree_class_init (LwVariableTreeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_variable_tree_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_variable_tree_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_variable_tree_forget;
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
