/* Locals and Watch. */

#include <glib/gi18n.h>

#include "core/values/lw-variable-tree.h"
#include "core/workbench/lw-workbench-private.h"

/* As in the settings schema. */
#define MAX_PAGE 10000

/* A row to open, in a Locals dock that has still to read its rows. */
typedef struct
{
  char *name;
  char *index;
} Opening;

static gboolean
watch (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_model_take_expression (lw_workbench_show_model (workbench, "watch-1"), expression, NULL);
  return TRUE;
}

static gboolean
open_row (LwVariableTree *tree, const char *name, const char *index, GError **error)
{
  LwVariable *row = lw_variable_tree_find (tree, name);

  if (row == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Neither Watch 1 nor Locals has a row “%s”."), name);
  if (index != NULL)
    return lw_variable_tree_go_to_index (tree, row, index, error);

  lw_variable_tree_open (tree, row);
  return TRUE;
}

static void
opening_free (gpointer data, GClosure *closure)
{
  Opening *opening = data;

  g_free (opening->name);
  g_free (opening->index);
  g_free (opening);
}

static void
on_locals_changed (LwVariableTree *locals, Opening *opening)
{
  g_autoptr (GError) error = NULL;
  LwInferior *inferior = lw_model_get_inferior (locals);

  if (!lw_model_is_current (locals) && lw_inferior_is_stopped (inferior))
    return;

  g_signal_handlers_disconnect_by_data (locals, opening);
  if (lw_model_is_current (locals) && !open_row (locals, opening->name, opening->index, &error))
    lw_inferior_report_problem (inferior, "%s", error->message);
  lw_model_release (locals);
}

static gboolean
open_named (LwWorkbench *workbench, const char *name, const char *index, GError **error)
{
  LwVariableTree *tree = lw_workbench_get_model (workbench, "watch-1");
  Opening *opening;

  if (lw_variable_tree_find (tree, name) != NULL)
    return open_row (lw_workbench_show_model (workbench, "watch-1"), name, index, error);

  tree = lw_workbench_show_model (workbench, "locals");
  if (lw_model_is_current (tree) || !lw_workbench_is_stopped (workbench))
    return open_row (tree, name, index, error);

  opening = g_new (Opening, 1);
  *opening = (Opening){ g_strdup (name), g_strdup (index) };
  g_signal_connect_data (tree, "changed", G_CALLBACK (on_locals_changed), opening, opening_free, 0);
  lw_model_hold (tree);
  return TRUE;
}

static gboolean
expand (LwWorkbench *workbench, const char *name, GError **error)
{
  return open_named (workbench, name, NULL, error);
}

static gboolean
go_to_index (LwWorkbench *workbench, const char *argument, GError **error)
{
  g_auto (GStrv) words = g_strsplit (argument, " ", 2);

  if (g_strv_length (words) < 2)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“go-to-index” takes an index and a row’s name."));
  return open_named (workbench, words[1], words[0], error);
}

/* "VARIABLE := EXPRESSION" */
static gboolean
set_value (LwWorkbench *workbench, const char *argument, GError **error)
{
  g_auto (GStrv) sides = g_strsplit (argument, ":=", 2);

  if (g_strv_length (sides) < 2)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“set-value” takes VARIABLE := EXPRESSION."));
  lw_assign (lw_workbench_get_inferior (workbench), g_strstrip (sides[0]), sides[1]);
  return TRUE;
}

static gboolean
max_array_elements (LwWorkbench *workbench, const char *argument, GError **error)
{
  guint64 count;

  if (!g_ascii_string_to_unsigned (argument, 10, 1, MAX_PAGE, &count, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The number of elements is 1 to %d."), MAX_PAGE);
  g_settings_set_uint (lw_session_get_settings (workbench->session), "max-array-elements",
                       (guint) count);
  return TRUE;
}

static gboolean
hex (LwWorkbench *workbench, const char *argument, GError **error)
{
  return lw_workbench_run (workbench, "hexadecimal", argument, error);
}

const LwCommand lw_variable_commands[] = {
  { "watch", watch, .takes_argument = TRUE },
  { "expand", expand, .takes_argument = TRUE },
  { "go-to-index", go_to_index, .takes_argument = TRUE },
  { "set-value", set_value, lw_workbench_is_stopped, .takes_argument = TRUE },
  { "hex", hex, .takes_argument = TRUE },
  { "max-array-elements", max_array_elements, .takes_argument = TRUE },
  { NULL },
};
