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
} LwVariableTreePrivate;

/* A row in the making, which belongs to the job. */
typedef struct
{
  LwVariableRole role;
  char *path;
  char *name;
  LwValue *value;
  gboolean is_shadowed;
  guint64 page_start;
  GPtrArray *children; /* NULL unless expanded */
} Node;

typedef struct
{
  LwVariableTreePrivate *priv;
  const LwScope *scope;
  GPtrArray *nodes;
} Level;

typedef struct
{
  LwSession *session;
  char *target;
  char *text;
} Assignment;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwVariableTree, lw_variable_tree, LW_TYPE_MODEL)

LwRoot *
lw_root_new (const char *key, const char *name)
{
  LwRoot *self = g_new0 (LwRoot, 1);

  self->key = g_strdup (key);
  self->name = g_strdup (name);
  return self;
}

void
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

static void
add_pager (Node *parent, LwVariableRole role, guint64 page_start)
{
  char *path = g_strconcat (parent->path, SEPARATOR, role == LW_VARIABLE_LATER ? ">" : "<", NULL);

  add_node (parent->children, role, path,
            role == LW_VARIABLE_LATER ? _ ("[More…]") : _ ("[Earlier…]"))
      ->page_start = page_start;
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
  guint64 first;
  gboolean more;

  if (start == NULL || node->value == NULL || !node->value->has_children)
    return;

  first = lw_value_is_paged (level->scope, node->value) ? *start : 0;
  if (node->value->kind == LW_VALUE_ARRAY)
    first = MIN (first, node->value->length - 1);
  values = lw_value_list_children (level->scope, node->value, first, page, &more);
  g_ptr_array_set_free_func (values, NULL);

  node->children = g_ptr_array_new_with_free_func (node_free);
  if (first > 0)
    add_pager (node, LW_VARIABLE_EARLIER, first - MIN (first, page));
  for (guint i = 0; i < values->len; i++)
    {
      LwValue *value = g_ptr_array_index (values, i);

      add_node (node->children, LW_VARIABLE_VALUE,
                g_strdup_printf ("%s" SEPARATOR "%u %s", node->path, i, value->name), value->name)
          ->value = value;
    }
  if (more)
    add_pager (node, LW_VARIABLE_LATER, first + page);

  expand_level (level->priv, level->scope, node->children);
}

static void
expand_level (LwVariableTreePrivate *priv, const LwScope *scope, GPtrArray *nodes)
{
  lw_job_for_each (scope->job, nodes->len, expand_node, &(Level){ priv, scope, nodes });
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
      LwVariable *row = g_hash_table_lookup (priv->rows, node->path);

      row = row != NULL ? g_object_ref (row) : lw_variable_new (node->role, node->path);
      lw_text_set (&row->name, node->name);
      row->depth = depth;
      row->root = depth == 0 ? i : root;
      row->is_expanded = node->children != NULL;
      row->is_shadowed = node->is_shadowed;
      row->page_start = node->page_start;
      if (node->value != NULL)
        lw_variable_take_value (row, g_steal_pointer (&node->value), view);
      else
        g_clear_pointer (&row->value, lw_value_free);

      g_ptr_array_add (rows, row);
      if (node->children != NULL)
        flatten (priv, node->children, view, depth + 1, row->root, rows);
    }
}

static void
show (LwVariableTreePrivate *priv, GPtrArray *nodes, const LwView *view)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);

  flatten (priv, nodes, view, 0, 0, rows);
  g_hash_table_remove_all (priv->rows);
  for (guint i = 0; i < rows->len; i++)
    {
      LwVariable *row = g_ptr_array_index (rows, i);

      g_hash_table_replace (priv->rows, row->path, g_object_ref (row));
      lw_row_changed (row);
    }
  lw_row_store_assign (priv->store, rows);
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
    }
  return nodes;
}

static void
lw_variable_tree_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwVariableTree *self = LW_VARIABLE_TREE (model);
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);
  g_auto (LwScope) scope = { 0 };
  g_autoptr (GPtrArray) nodes = NULL;

  lw_scope_init (&scope, lw_model_get_session (self), job, view);
  nodes = list_root_nodes (self, &scope);
  expand_level (priv, &scope, nodes);
  if (!lw_job_is_cancelled (job))
    show (priv, nodes, view);
}

static void
show_without_values (LwVariableTree *self)
{
  g_autoptr (GPtrArray) nodes = list_root_nodes (self, NULL);

  show (lw_variable_tree_get_instance_private (self), nodes, NULL);
}

/* While another stop is to come, the rows stay, and with them the scroll position. */
static void
lw_variable_tree_forget (LwModel *model)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (LW_VARIABLE_TREE (model));
  LwState state = lw_session_get_state (lw_model_get_session (model));
  GHashTableIter iter;
  gpointer row;

  if (state != LW_STATE_RUNNING && state != LW_STATE_STOPPED)
    {
      show_without_values (LW_VARIABLE_TREE (model));
      return;
    }

  for (g_hash_table_iter_init (&iter, priv->rows); g_hash_table_iter_next (&iter, NULL, &row);)
    {
      g_clear_pointer (&LW_VARIABLE (row)->value, lw_value_free);
      lw_row_changed (row);
    }
}

/* For subclasses whose roots the user edits. */
void
lw_variable_tree_roots_changed (LwVariableTree *self)
{
  if (!lw_model_is_current (self))
    show_without_values (self);
  lw_model_queue_refresh (self);
}

GListModel *
lw_variable_tree_get_rows (LwVariableTree *self)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  return G_LIST_MODEL (priv->store);
}

static void
show_from (LwVariableTree *self, char *path, guint64 first)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  g_hash_table_replace (priv->expanded, path, g_memdup2 (&first, sizeof first));
  lw_model_queue_refresh (self);
}

void
lw_variable_tree_set_expanded (LwVariableTree *self, LwVariable *row, gboolean expanded)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  if (expanded && !row->is_expanded)
    show_from (self, g_strdup (row->path), 0);
  else if (!expanded && g_hash_table_remove (priv->expanded, row->path))
    lw_model_queue_refresh (self);
}

/* Shows the elements from index @first, among the siblings of the paging row @pager. */
void
lw_variable_tree_show_page (LwVariableTree *self, LwVariable *pager, guint64 first)
{
  show_from (self,
             g_strndup (pager->path, (gsize) (strrchr (pager->path, *SEPARATOR) - pager->path)),
             first);
}

/* Expands the first row of that name that is not expanded yet. FALSE if there is none at all. */
gboolean
lw_variable_tree_expand_named (LwVariableTree *self, const char *name)
{
  GListModel *rows = lw_variable_tree_get_rows (self);
  gboolean found = FALSE;

  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, i);

      if (g_strcmp0 (row->name, name) != 0)
        continue;
      found = TRUE;
      if (row->is_expanded)
        continue;

      if (row->role == LW_VARIABLE_VALUE)
        lw_variable_tree_set_expanded (self, row, TRUE);
      else
        lw_variable_tree_show_page (self, row, row->page_start);
      break;
    }
  return found;
}

static void
assignment_free (gpointer data)
{
  Assignment *assignment = data;

  g_object_unref (assignment->session);
  g_free (assignment->target);
  g_free (assignment->text);
  g_free (assignment);
}

static void
assign (LwJob *job, gpointer data)
{
  Assignment *assignment = data;
  g_auto (LwScope) scope = { 0 };
  g_autoptr (GError) error = NULL;
  gboolean done;

  lw_scope_init (&scope, assignment->session, job, lw_session_get_view (assignment->session));
  done = lw_evaluate_assignment (&scope, assignment->target, assignment->text, &error);
  if (!done && !lw_job_is_cancelled (job))
    lw_session_report_problem (assignment->session, _ ("Cannot change “%s”. %s"),
                               assignment->target, error->message);
  else
    lw_session_invalidate (assignment->session);
}

/* Sets the row's variable to the expression @text; then every dock follows. */
void
lw_variable_tree_assign (LwVariableTree *self, LwVariable *row, const char *text)
{
  LwSession *session = lw_model_get_session (self);
  Assignment *assignment;

  if (!lw_session_is_live (session))
    lw_session_report_problem (session, _ ("A dump cannot be changed."));
  else if (!lw_model_is_current (self) || row->value == NULL || row->value->source == NULL)
    lw_session_report_problem (
        session, _ ("Cannot change “%s”: the debugger has no expression for it."), row->name);
  else
    {
      assignment = g_new (Assignment, 1);
      *assignment =
          (Assignment){ g_object_ref (session), g_strdup (row->value->source), g_strdup (text) };
      lw_session_start_job (session, LW_PRIORITY_CONTROL, assign, assignment, assignment_free);
    }
}

static void
lw_variable_tree_finalize (GObject *object)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (LW_VARIABLE_TREE (object));

  g_object_unref (priv->store);
  g_hash_table_unref (priv->rows);
  g_hash_table_unref (priv->expanded);

  G_OBJECT_CLASS (lw_variable_tree_parent_class)->finalize (object);
}

static void
lw_variable_tree_class_init (LwVariableTreeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_variable_tree_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_variable_tree_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_variable_tree_forget;
}

static void
lw_variable_tree_init (LwVariableTree *self)
{
  LwVariableTreePrivate *priv = lw_variable_tree_get_instance_private (self);

  priv->store = g_list_store_new (LW_TYPE_VARIABLE);
  priv->rows = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
  priv->expanded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}
