#include <glib/gi18n.h>

#include "panels/variables/lw-locals-panel.h"
#include "panels/variables/lw-quick-watch.h"
#include "panels/variables/lw-value-tip.h"
#include "panels/variables/lw-variable-view.h"
#include "panels/variables/lw-watch-panel.h"
#include "shell/features/lw-features.h"
#include "shell/window/lw-preferences.h"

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
send_chosen (LwWindow *window, const char *command, GError **error)
{
  g_autofree char *expression = dup_chosen_expression (window);

  if (expression == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Put the cursor on a variable, or select an expression, to watch it."));
  return lw_workbench_run (lw_window_get_workbench (window), command, expression, error);
}

static gboolean
add_watch (LwWindow *window, const char *argument, GError **error)
{
  return send_chosen (window, "watch", error);
}

static gboolean
add_warp_watch (LwWindow *window, const char *argument, GError **error)
{
  return send_chosen (window, "warp-watch", error);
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

void
lw_variables_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "locals", N_ ("Locals"), lw_locals_panel_get_type, LW_DOCK_BOTTOM_LEFT, 1, TRUE, "<Alt>4" },
    { "watch", N_ ("Watch"), lw_watch_panel_get_type, LW_DOCK_BOTTOM_LEFT, 4, TRUE,
      "<Control><Alt>w" },
  };
  static const LwWindowCommand commands[] = {
    { "add-watch", add_watch, NULL, N_ ("_Add Watch"), "debug-values source-values" },
    { "add-warp-watch", add_warp_watch, NULL, N_ ("Add to Warp Watch"),
      "debug-values source-values" },
    { "quick-watch", quick_watch, lw_workbench_is_stopped, N_ ("_QuickWatch…"),
      "debug-values source-values", "<Shift>F9" },
    { "quick-watch-on", quick_watch, lw_workbench_is_stopped, .takes_argument = TRUE },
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
