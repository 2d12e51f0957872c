#include "core/values/lw-watches.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

typedef struct
{
  char *key;
  char *text;
  char *result; /* of the one evaluation with side effects that the user asked for */
  guint result_stop_id;
  LwContext result_context;
} Watch;

struct _LwWatches
{
  LwVariableTree parent_instance;

  GPtrArray *watches;
  guint serial;
  gboolean with_new_row;
};

typedef struct
{
  const LwScope *scope;
  GPtrArray *roots;
  GPtrArray *watches;
} Listing;

typedef struct
{
  LwInferior *inferior;
  LwView *view;
  Watch *watch;
} Request;

G_DEFINE_FINAL_TYPE (LwWatches, lw_watches, LW_TYPE_VARIABLE_TREE)

static void
watch_clear (gpointer data)
{
  Watch *watch = data;

  g_free (watch->key);
  g_free (watch->text);
  g_free (watch->result);
}

static void
watch_unref (gpointer watch)
{
  g_rc_box_release_full (watch, watch_clear);
}

static gpointer
watch_ref (gconstpointer watch, gpointer data)
{
  return (g_rc_box_acquire) ((gpointer) watch);
}

static Watch *
watch_new (LwWatches *self, const char *text)
{
  Watch *watch = g_rc_box_new0 (Watch);

  watch->key = g_strdup_printf ("%u", ++self->serial);
  watch->text = g_strstrip (g_strdelimit (lw_text_for_display (text), "\r\n\t", ' '));
  return watch;
}

LwWatches *
lw_watches_new (LwInferior *inferior, gboolean with_new_row)
{
  LwWatches *self = g_object_new (LW_TYPE_WATCHES, "inferior", inferior, NULL);

  self->with_new_row = with_new_row;
  lw_variable_tree_roots_changed (LW_VARIABLE_TREE (self));
  return self;
}

guint
lw_watches_get_count (LwWatches *self)
{
  return self->watches->len;
}

const char *
lw_watches_get (LwWatches *self, guint index)
{
  return ((Watch *) g_ptr_array_index (self->watches, index))->text;
}

void
lw_watches_set (LwWatches *self, guint index, const char *text)
{
  Watch *watch = watch_new (self, text);

  if (index < self->watches->len)
    g_ptr_array_remove_index (self->watches, index);
  if (*watch->text != '\0')
    g_ptr_array_insert (self->watches, (int) MIN (index, self->watches->len), watch);
  else
    watch_unref (watch);
  lw_variable_tree_roots_changed (LW_VARIABLE_TREE (self));
}

void
lw_watches_add (LwWatches *self, const char *text)
{
  lw_watches_set (self, G_MAXUINT, text);
}

void
lw_watches_remove (LwWatches *self, guint index)
{
  lw_watches_set (self, index, "");
}

void
lw_watches_replace_all (LwWatches *self, const char *const *texts)
{
  g_ptr_array_set_size (self->watches, 0);
  for (guint i = 0; texts != NULL && texts[i] != NULL; i++)
    g_ptr_array_add (self->watches, watch_new (self, texts[i]));
  lw_variable_tree_roots_changed (LW_VARIABLE_TREE (self));
}

static void
request_free (gpointer data)
{
  Request *request = data;

  g_object_unref (request->inferior);
  lw_view_unref (request->view);
  watch_unref (request->watch);
  g_free (request);
}

static void
evaluate_once (LwJob *job, gpointer data)
{
  Request *request = data;
  g_auto (LwScope) scope = { 0 };
  g_autoptr (LwValue) value = NULL;

  lw_scope_init (&scope, request->inferior, job, request->view);
  value = lw_evaluate_with_side_effects (&scope, request->watch->text);
  if (!lw_job_is_cancelled (job))
    {
      lw_text_set (&request->watch->result, value->text);
      request->watch->result_stop_id = scope.view->stop_id;
      request->watch->result_context = scope.context;
    }
  lw_inferior_invalidate (request->inferior);
}

void
lw_watches_evaluate_once (LwWatches *self, guint index)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  Request *request;

  if (index >= self->watches->len || lw_inferior_get_view (inferior) == NULL)
    return;

  request = g_new (Request, 1);
  *request = (Request){ g_object_ref (inferior), lw_view_ref (lw_inferior_get_view (inferior)),
                        watch_ref (g_ptr_array_index (self->watches, index), NULL) };
  lw_inferior_start_job (inferior, LW_PRIORITY_CONTROL, evaluate_once, request, request_free);
}

static void
evaluate_root (LwJob *job, guint index, gpointer data)
{
  Listing *listing = data;
  const LwContext *context = &listing->scope->context;
  LwRoot *root = g_ptr_array_index (listing->roots, index);
  Watch *watch = g_ptr_array_index (listing->watches, index);

  if (root->is_settled)
    return;

  root->value = lw_evaluate (listing->scope, watch->text);
  if (lw_value_failed_with (root->value, LW_ERROR_SIDE_EFFECT) && watch->result != NULL &&
      watch->result_stop_id == listing->scope->view->stop_id &&
      watch->result_context.frame == context->frame &&
      lw_focus_equal (&watch->result_context.focus, &context->focus))
    lw_text_set (&root->value->text, watch->result);
}

static void
evaluate_roots (LwScope scope, GPtrArray *roots, GPtrArray *watches)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  scope.plain_names = names;
  if (scope.context.focus.on_device && roots->len > 0)
    lw_gdb_add_local_names (scope.job, &scope.context, names);
  lw_job_for_each (scope.job, roots->len, evaluate_root, &(Listing){ &scope, roots, watches });
}

static void
lw_watches_list_roots (LwVariableTree *tree, const LwScope *scope, GPtrArray *roots)
{
  LwWatches *self = LW_WATCHES (tree);
  g_autoptr (GPtrArray) watches = g_ptr_array_copy (self->watches, watch_ref, NULL);

  for (guint i = 0; i < watches->len; i++)
    {
      Watch *watch = g_ptr_array_index (watches, i);
      LwRoot *root = lw_root_new (watch->key, watch->text);

      root->is_settled = lw_variable_tree_is_settled (tree, watch->key);
      g_ptr_array_add (roots, root);
    }

  if (scope != NULL)
    evaluate_roots (*scope, roots, watches);
  if (self->with_new_row)
    g_ptr_array_add (roots, lw_root_new ("new", NULL));
}

static void
lw_watches_recall_roots (LwVariableTree *tree,
                         const LwRecord *record,
                         const LwView *view,
                         GPtrArray *roots)
{
  lw_watches_list_roots (tree, NULL, roots);
  for (guint i = 0; i < LW_WATCHES (tree)->watches->len; i++)
    {
      LwRoot *root = g_ptr_array_index (roots, i);
      int row =
          lw_record_is_of (record, view) ? lw_recorded_rows_find (record->watches, root->name) : -1;

      if (row >= 0)
        lw_root_recall (root, record->watches, (guint) row);
      else
        root->recorded = lw_record_find_value (record, view, root->name);
    }
}

static void
lw_watches_record_rows (LwVariableTree *tree, LwRecord *record, GArray *rows)
{
  lw_record_add_watches (record, rows);
}

static void
lw_watches_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  LwVariableTree *tree = LW_VARIABLE_TREE (model);

  lw_watches_add (LW_WATCHES (model), expression);
  lw_variable_tree_reveal (tree, g_list_model_get_n_items (lw_variable_tree_get_rows (tree)) - 1);
}

static void
lw_watches_save (LwModel *model, JsonObject *state)
{
  LwWatches *self = LW_WATCHES (model);
  JsonArray *expressions = json_array_new ();

  for (guint i = 0; i < lw_watches_get_count (self); i++)
    json_array_add_string_element (expressions, lw_watches_get (self, i));
  json_object_set_array_member (state, "expressions", expressions);
}

static void
lw_watches_load (LwModel *model, JsonObject *state)
{
  JsonArray *expressions = lw_member_get_array (state, "expressions");
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < lw_elements_count (expressions); i++)
    if (lw_json_node_get_string (json_array_get_element (expressions, i)) != NULL)
      g_ptr_array_add (texts, (gpointer) json_array_get_string_element (expressions, i));
  lw_watches_replace_all (LW_WATCHES (model), (const char *const *) texts->pdata);
}

static void
lw_watches_finalize (GObject *object)
{
  g_ptr_array_unref (LW_WATCHES (object)->watches);

  G_OBJECT_CLASS (lw_watches_parent_class)->finalize (object);
}

static void
lw_watches_class_init (LwWatchesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_watches_finalize;
  LW_MODEL_CLASS (klass)->take_expression = lw_watches_take_expression;
  LW_MODEL_CLASS (klass)->save = lw_watches_save;
  LW_MODEL_CLASS (klass)->load = lw_watches_load;
  LW_VARIABLE_TREE_CLASS (klass)->list_roots = lw_watches_list_roots;
  LW_VARIABLE_TREE_CLASS (klass)->recall_roots = lw_watches_recall_roots;
  LW_VARIABLE_TREE_CLASS (klass)->record_rows = lw_watches_record_rows;
}

static void
lw_watches_init (LwWatches *self)
{
  self->watches = g_ptr_array_new_with_free_func (watch_unref);
}
