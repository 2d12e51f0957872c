#include <glib/gi18n.h>

#include "panels/variables/lw-locals-panel.h"
#include "panels/variables/lw-quick-watch.h"
#include "panels/variables/lw-value-tip.h"
#include "panels/variables/lw-variable-view.h"
#include "panels/variables/lw-watch-panel.h"
#include "shell/features/lw-features.h"
#include "shell/window/lw-preferences.h"

/* As in the settings schema. */
#define MAX_PAGE 10000

/* A row to open, in a Locals dock that has still to read its rows. */
typedef struct
{
  char *name;
  char *index;
} Opening;

static gboolean
watch (LwWindow *window, const char *expression, GError **error)
{
  lw_panel_take_expression (lw_window_show_panel (window, "watch-1"), expression, NULL);
  return TRUE;
}

/* The selected row of the variables that have the keyboard, or else what is at the cursor. */
static char *
dup_chosen_expression (LwWindow *window)
{
  GtkWidget *focus = gtk_root_get_focus (GTK_ROOT (window));
  GtkWidget *view = focus != NULL ? gtk_widget_get_ancestor (focus, LW_TYPE_VARIABLE_VIEW) : NULL;
  LwSourcePanel *source = lw_documents_get_active (lw_window_get_documents (window));

  if (view != NULL)
    return g_strdup (lw_variable_view_get_expression (LW_VARIABLE_VIEW (view)));
  return source != NULL ? lw_source_dup_expression (lw_source_panel_get_view (source)) : NULL;
}

static gboolean
add_watch (LwWindow *window, const char *argument, GError **error)
{
  g_autofree char *expression = dup_chosen_expression (window);

  if (expression == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Put the cursor on a variable, or select an expression, to watch it."));
  return watch (window, expression, error);
}

static gboolean
quick_watch (LwWindow *window, const char *expression, GError **error)
{
  g_autofree char *chosen = expression == NULL ? dup_chosen_expression (window) : NULL;

  lw_quick_watch_show (GTK_APPLICATION_WINDOW (window), lw_window_get_session (window),
                       expression != NULL ? expression
                       : chosen != NULL   ? chosen
                                          : "");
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
open_named (LwWindow *window, const char *name, const char *index, GError **error)
{
  LwVariableTree *tree =
      lw_watch_panel_get_tree (LW_WATCH_PANEL (lw_window_get_panel (window, "watch-1")));
  Opening *opening;

  if (lw_variable_tree_find (tree, name) != NULL)
    return lw_window_show_panel (window, "watch-1") != NULL && open_row (tree, name, index, error);

  tree = lw_locals_panel_get_tree (LW_LOCALS_PANEL (lw_window_show_panel (window, "locals")));
  if (lw_model_is_current (tree) || !lw_inferior_is_stopped (lw_window_get_inferior (window)))
    return open_row (tree, name, index, error);

  opening = g_new (Opening, 1);
  *opening = (Opening){ g_strdup (name), g_strdup (index) };
  g_signal_connect_data (tree, "changed", G_CALLBACK (on_locals_changed), opening, opening_free, 0);
  lw_model_hold (tree);
  return TRUE;
}

static gboolean
expand (LwWindow *window, const char *name, GError **error)
{
  return open_named (window, name, NULL, error);
}

static gboolean
go_to_index (LwWindow *window, const char *argument, GError **error)
{
  g_auto (GStrv) words = g_strsplit (argument, " ", 2);

  if (g_strv_length (words) < 2)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“go-to-index” takes an index and a row’s name."));
  return open_named (window, words[1], words[0], error);
}

/* "VARIABLE := EXPRESSION" */
static gboolean
set_value (LwWindow *window, const char *argument, GError **error)
{
  g_auto (GStrv) sides = g_strsplit (argument, ":=", 2);

  if (g_strv_length (sides) < 2)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“set-value” takes VARIABLE := EXPRESSION."));
  lw_assign (lw_window_get_inferior (window), g_strstrip (sides[0]), sides[1]);
  return TRUE;
}

static gboolean
max_array_elements (LwWindow *window, const char *argument, GError **error)
{
  guint64 count;

  if (!g_ascii_string_to_unsigned (argument, 10, 1, MAX_PAGE, &count, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The number of elements is 1 to %d."), MAX_PAGE);
  g_settings_set_uint (lw_session_get_settings (lw_window_get_session (window)),
                       "max-array-elements", (guint) count);
  return TRUE;
}

static gboolean
preferences (LwWindow *window, const char *argument, GError **error)
{
  lw_preferences_show (GTK_WINDOW (window),
                       lw_session_get_settings (lw_window_get_session (window)));
  return TRUE;
}

static void
on_document_opened (LwDocuments *documents, LwSourcePanel *panel)
{
  lw_value_tip_attach (panel);
}

static gboolean
hex (LwWindow *window, const char *argument, GError **error)
{
  return lw_commands_run (window, "hexadecimal", argument, error);
}

void
lw_variables_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "locals", N_ ("Locals"), lw_locals_panel_get_type, LW_DOCK_BOTTOM_LEFT, 1, TRUE, "<Alt>4" },
    { "watch", N_ ("Watch"), lw_watch_panel_get_type, LW_DOCK_BOTTOM_LEFT, 4, TRUE,
      "<Control><Alt>w" },
  };
  static const LwCommand commands[] = {
    { "watch", watch, .takes_argument = TRUE },
    { "expand", expand, .takes_argument = TRUE },
    { "go-to-index", go_to_index, .takes_argument = TRUE },
    { "set-value", set_value, lw_inferior_is_stopped, .takes_argument = TRUE },
    { "hex", hex, .takes_argument = TRUE },
    { "max-array-elements", max_array_elements, .takes_argument = TRUE },
    { "add-watch", add_watch, NULL, N_ ("_Add Watch"), "debug-values source-values" },
    { "quick-watch", quick_watch, lw_inferior_is_stopped, N_ ("_QuickWatch…"),
      "debug-values source-values", "<Shift>F9" },
    { "quick-watch-on", quick_watch, lw_inferior_is_stopped, .takes_argument = TRUE },
    { "preferences", preferences, NULL, N_ ("Pr_eferences"), "edit-preferences", "<Control>comma" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_commands_add_setting (window, "hexadecimal", N_ ("_Hexadecimal Display"), "view-display");
  lw_commands_add_setting (window, "pointers-as-arrays", NULL, NULL);
  g_signal_connect (lw_window_get_documents (window), "opened", G_CALLBACK (on_document_opened),
                    NULL);
  lw_window_add_tool (window, LW_TOOLBAR_DISPLAY,
                      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Hex"), "action-name",
                                    "win.hexadecimal", "tooltip-text", _ ("Hexadecimal Display"),
                                    "focus-on-click", FALSE, NULL));
}
