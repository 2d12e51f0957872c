#include "core/values/lw-locals.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/values/lw-arguments.h"
#include "core/values/lw-result.h"
#include "core/values/lw-value-record.h"
#include "core/values/lw-variable-node.h"

#define MAX_CALLERS 16

struct _LwLocals
{
  LwVariableTree parent_instance;
};

typedef struct
{
  const LwScope *scope;
  GPtrArray *roots;
  GPtrArray *raws; /* parallel to the roots; NULL for a built-in */
  GPtrArray *locals;
} Listing;

G_DEFINE_FINAL_TYPE (LwLocals, lw_locals, LW_TYPE_VARIABLE_TREE)

static int
count_hiding (const GPtrArray *locals, const LwRawValue *local)
{
  int count = 0;

  for (guint i = 0; g_ptr_array_index (locals, i) != local; i++)
    count += g_str_equal (((LwRawValue *) g_ptr_array_index (locals, i))->name, local->name);
  return count;
}

static void
evaluate_root (LwJob *job, guint index, gpointer data)
{
  Listing *listing = data;
  LwRoot *root = g_ptr_array_index (listing->roots, index);
  const LwRawValue *raw = g_ptr_array_index (listing->raws, index);

  root->value = raw != NULL
                    ? lw_evaluate_local (listing->scope, raw, count_hiding (listing->locals, raw))
                    : lw_evaluate (listing->scope, root->name);
}

/* The debugger lists inner scopes first. A key counts from the outside, so that the outer variable
 * keeps its row when an inner one comes to hide it. */
static void
add_locals (Listing *listing, GPtrArray *locals, gboolean arguments)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < locals->len; i++)
    {
      char *name = ((LwRawValue *) g_ptr_array_index (locals, i))->name;

      g_hash_table_insert (
          counts, name, GINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (counts, name)) + 1));
    }

  for (guint i = 0; i < locals->len; i++)
    {
      LwRawValue *raw = g_ptr_array_index (locals, i);
      int outer = GPOINTER_TO_INT (g_hash_table_lookup (counts, raw->name)) - 1;
      g_autofree char *key = g_strdup_printf ("%d %s", outer, raw->name);
      gboolean is_shadowed = !g_hash_table_add (seen, raw->name);
      LwRoot *root;

      g_hash_table_insert (counts, raw->name, GINT_TO_POINTER (outer));
      if (raw->is_argument != arguments)
        continue;

      root = lw_root_new (key, raw->name);
      root->is_shadowed = is_shadowed;
      g_ptr_array_add (listing->roots, root);
      g_ptr_array_add (listing->raws, raw);
    }
}

static gboolean
lacks_values (GPtrArray *roots)
{
  for (guint i = 0; i < roots->len; i++)
    {
      const LwRoot *root = g_ptr_array_index (roots, i);

      if (!root->is_shadowed && lw_value_failed_with (root->value, LW_ERROR_NO_VALUE))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_caller_with_source (const LwScope *scope)
{
  g_autoptr (GPtrArray) frames = lw_gdb_list_frames (scope->job, &scope->context.focus,
                                                     scope->context.frame, MAX_CALLERS, NULL);

  for (guint i = 0; frames != NULL && i < frames->len; i++)
    if (((LwFrame *) g_ptr_array_index (frames, i))->file != NULL)
      return TRUE;
  return FALSE;
}

static char *
explain_device (const LwScope *scope)
{
  const LwFrame *frame = scope->view->frame;

  if (frame->file == NULL && has_caller_with_source (scope))
    return g_strdup (
        _ ("This function has no debug information. Select a frame of your own code in "
           "Call Stack."));
  if (frame->place == 0 ||
      lw_locator_find_line (scope->view->locator, scope->job, frame->place).file == NULL)
    return g_strdup (_ ("This device code has no debug information. Build it with nvcc -G; if you "
                        "already did, use a cuda-gdb as new as the compiler."));
  return g_strdup (_ ("This device code was built with -lineinfo only, which records lines but not "
                      "variables. Build it with nvcc -G."));
}

/* For a frame of the GPU's that has no variables. Returns the notice. */
static char *
add_arguments (const LwScope *scope, GPtrArray *roots)
{
  const LwFrame *frame = scope->view->frame;
  g_autoptr (LwArguments) arguments = NULL;
  g_autofree char *notice = NULL;

  if (frame->file != NULL && frame->function != NULL &&
      lw_gdb_has_types (scope->job, &scope->context, frame->function))
    return g_strdup (_ ("This function has no local variables here."));

  arguments = lw_arguments_read (scope);
  for (guint i = 0; arguments != NULL && i < arguments->list->len; i++)
    {
      g_autofree char *key = g_strdup_printf ("%u", i);
      LwValue *value = lw_argument_evaluate (lw_arguments_at (arguments, i), scope);
      LwRoot *root = lw_root_new (key, value->name);

      root->value = value;
      g_ptr_array_add (roots, root);
    }

  notice = explain_device (scope);
  if (arguments == NULL || lw_arguments_have_types (arguments))
    return g_steal_pointer (&notice);
  return g_strconcat (notice, " ", lw_arguments_explain_no_types (), NULL);
}

static char *
explain_missing_source (LwInferior *inferior, const LwFrame *frame)
{
  g_autofree char *path =
      lw_source_map_resolve (lw_inferior_get_source_map (inferior), frame->file);
  g_autofree char *name = g_filename_display_name (frame->file);

  if (path != NULL)
    return NULL;
  return g_strdup_printf (
      _ ("The source file “%s” was not found. Use Locate Source, or start with --source-dir."),
      name);
}

static char *
explain_host (LwInferior *inferior, const LwScope *scope, gboolean is_empty)
{
  const LwFrame *frame = scope->view->frame;
  g_autofree char *library =
      frame->library != NULL ? g_filename_display_basename (frame->library) : NULL;
  g_autofree char *producer = NULL;

  if (frame->file == NULL && library != NULL)
    return g_strdup_printf (_ ("This frame is in %s, which has no debug information. Select a "
                               "frame of your own code in Call Stack."),
                            library);
  if (frame->file == NULL && lw_inferior_get_elf (inferior)->has_debug_info)
    return g_strdup (
        _ ("The debugger has no debug information for this function. Build its file with -g; if "
           "you already did, the compiler is too new for this debugger, so add -gdwarf-4."));
  if (frame->file == NULL)
    return g_strdup (_ ("The program has no debug information. Build it with -g."));

  /* Not every compiler records its flags, but unoptimised host code never lacks a value. */
  producer = is_empty ? lw_gdb_dup_producer (scope->job, &scope->context) : NULL;
  if (!is_empty || lw_producer_is_optimising (producer))
    return g_strdup (_ (
        "This code is optimised, so variables are missing or have no value. Build it with -O0."));
  if (producer != NULL &&
      (strstr (producer, " -g1") != NULL || strstr (producer, "GNU AS") != NULL))
    return g_strdup (_ ("This code has line numbers but no variables. Build it with -g."));
  return g_strdup (_ ("This function has no local variables here."));
}

/* Adds the frame's variables to the built-in ones that @roots may have, and evaluates them all.
 * Returns how many it has added, or -1. */
static int
read_roots (const LwScope *scope, GPtrArray *roots, GError **error)
{
  g_autoptr (GPtrArray) raws = g_ptr_array_new ();
  g_autoptr (GPtrArray) locals = lw_gdb_list_locals (scope->job, &scope->context, TRUE, error);
  Listing listing = { scope, roots, raws, locals };

  g_ptr_array_set_size (raws, (int) roots->len);
  if (locals != NULL)
    {
      add_locals (&listing, locals, TRUE);
      add_locals (&listing, locals, FALSE);
    }
  lw_job_for_each (scope->job, roots->len, evaluate_root, &listing);
  return locals != NULL ? (int) locals->len : -1;
}

gboolean
lw_locals_record_frame (const LwScope *scope, GArray *values)
{
  g_autoptr (GPtrArray) roots = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_root_free);

  if (read_roots (scope, roots, NULL) < 0)
    return FALSE;

  for (guint i = 0; i < roots->len; i++)
    {
      const LwRoot *root = g_ptr_array_index (roots, i);
      LwRecordedValue *value = lw_value_record_in (root->value, values);

      lw_recorded_text_set (&value->key, root->key);
      value->level = (gint16) scope->context.frame;
      value->is_shadowed = root->is_shadowed != FALSE;
    }
  return TRUE;
}

static void
lw_locals_list_roots (LwVariableTree *tree, const LwScope *scope, GPtrArray *roots)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *notice = NULL;
  int count;

  if (scope == NULL)
    return;

  for (guint i = 0; scope->context.focus.on_device && lw_built_in_variables[i] != NULL; i++)
    g_ptr_array_add (roots, lw_root_new (lw_built_in_variables[i], lw_built_in_variables[i]));
  count = read_roots (scope, roots, &error);

  if (count < 0)
    notice = g_strdup (error->message);
  else if (scope->context.focus.on_device)
    notice = count == 0 ? add_arguments (scope, roots) : NULL;
  else if (count == 0 || lacks_values (roots))
    notice = explain_host (lw_model_get_inferior (tree), scope, count == 0);
  if (notice == NULL && scope->view->frame->file != NULL)
    notice = explain_missing_source (lw_model_get_inferior (tree), scope->view->frame);
  lw_result_add_root (scope, roots);

  if (!lw_job_is_cancelled (scope->job))
    lw_model_set_notice (tree, notice);
}

static LwRoot *
add_recorded_root (GPtrArray *roots, const LwRecordedValue *value)
{
  LwRoot *root = lw_root_new (value->key, value->name);

  root->is_shadowed = value->is_shadowed;
  root->recorded = value;
  g_ptr_array_add (roots, root);
  return root;
}

/* In another lane than the one that had the focus, nothing was expanded. */
static void
lw_locals_recall_roots (LwVariableTree *tree,
                        const LwRecord *record,
                        const LwView *view,
                        GPtrArray *roots)
{
  const GArray *rows = lw_record_is_of (record, view) ? record->locals : NULL;
  const GArray *variables = view->kernel != NULL ? record->variables[view->lane] : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i = lw_recorded_rows_skip (rows, i))
    lw_root_recall (add_recorded_root (roots, lw_recorded_value_at (rows, i)), rows, i);
  for (guint i = 0; rows == NULL && variables != NULL && i < variables->len; i++)
    if (lw_recorded_value_at (variables, i)->level == view->context.frame)
      add_recorded_root (roots, lw_recorded_value_at (variables, i));

  if (roots->len == 0)
    lw_model_set_notice (tree, rows == NULL && variables == NULL
                                   ? _ ("The variables were not recorded at this stop.")
                                   : _ ("No variable was recorded in this frame."));
}

static void
lw_locals_record_rows (LwVariableTree *tree, LwRecord *record, GArray *rows)
{
  g_clear_pointer (&record->locals, g_array_unref);
  record->locals = rows;
}

/* A variable's key begins with a number, even if it has the name of a built-in one. */
gboolean
lw_locals_is_built_in (LwVariable *row)
{
  g_autofree char *key = g_strndup (row->path, strcspn (row->path, LW_PATH_SEPARATOR));

  return g_strv_contains (lw_built_in_variables, key);
}

/* "{x = 1, y = 2, z = 3}" becomes "(1,2,3)". */
static char *
dup_coordinates (const LwVariable *row)
{
  char parts[3][16];

  if (row->value == NULL)
    return g_strdup ("…");
  if (row->value->error != NULL ||
      sscanf (row->value->text, "{x = %15[^,], y = %15[^,], z = %15[^}]}", parts[0], parts[1],
              parts[2]) != 3)
    return g_strdup (row->value->text);
  return g_strdup_printf ("(%s,%s,%s)", parts[0], parts[1], parts[2]);
}

char *
lw_locals_dup_built_ins (LwLocals *self)
{
  GListModel *rows = lw_variable_tree_get_rows (LW_VARIABLE_TREE (self));
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  enum
  {
    THREAD,
    BLOCK,
    BLOCK_DIM,
    GRID_DIM,
    N_BUILT_INS
  };

  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwVariable) row = g_list_model_get_item (rows, i);

      if (!lw_locals_is_built_in (row))
        break;
      if (row->depth == 0)
        g_ptr_array_add (texts, dup_coordinates (row));
    }

  if (texts->len != N_BUILT_INS)
    return NULL;
  /* Translators: threadIdx, blockDim, blockIdx and gridDim */
  return g_strdup_printf (_ ("Thread %s of %s, block %s of %s"), (char *) texts->pdata[THREAD],
                          (char *) texts->pdata[BLOCK_DIM], (char *) texts->pdata[BLOCK],
                          (char *) texts->pdata[GRID_DIM]);
}

static void
lw_locals_class_init (LwLocalsClass *klass)
{
  LW_VARIABLE_TREE_CLASS (klass)->list_roots = lw_locals_list_roots;
  LW_VARIABLE_TREE_CLASS (klass)->recall_roots = lw_locals_recall_roots;
  LW_VARIABLE_TREE_CLASS (klass)->record_rows = lw_locals_record_rows;
}

static void
lw_locals_init (LwLocals *self)
{
}
