#include <glib/gi18n.h>

#include "core/base/lw-words.h"
#include "panels/run/lw-call-stack-panel.h"
#include "panels/run/lw-output-panel.h"
#include "panels/run/lw-terminal-panel.h"
#include "shell/features/lw-features.h"

static gboolean
can_go (LwWorkbench *workbench)
{
  return lw_workbench_find_command ("go")->is_available (workbench);
}

static gboolean
run_to_cursor (LwWindow *window, const char *argument, GError **error)
{
  g_autofree char *name = NULL;
  g_autofree char *location = NULL;
  const char *file;
  int line;

  if (!lw_get_cursor (window, &file, &line, error))
    return FALSE;
  name = lw_bytes_to_text (file);
  location = g_strdup_printf ("%s:%d", name, line);
  return lw_workbench_run (lw_window_get_workbench (window), "run-to", location, error);
}

static void
update_go_button (AdwButtonContent *content, LwSession *session)
{
  const char *label = lw_session_get_shown_view (session) != NULL ||
                              lw_session_get_state (session) == LW_STATE_RUNNING
                          ? _ ("Continue")
                          : _ ("Start");

  if (!g_str_equal (label, adw_button_content_get_label (content)))
    adw_button_content_set_label (content, label);
}

static GtkWidget *
add_button (
    LwWindow *window, const char *name, const char *icon, const char *label, const char *css_class)
{
  GtkWidget *button = lw_commands_new_button (name, icon, label);

  if (css_class != NULL)
    gtk_widget_add_css_class (button, css_class);
  lw_window_add_tool (window, LW_TOOLBAR_RUN, button);
  return button;
}

static void
add_tools (LwWindow *window)
{
  GtkWidget *content =
      g_object_new (ADW_TYPE_BUTTON_CONTENT, "icon-name", "media-playback-start-symbolic", "label",
                    _ ("Start"), "width-request", 88, NULL);

  gtk_button_set_child (GTK_BUTTON (add_button (window, "go", "media-playback-start-symbolic",
                                                _ ("Start or Continue"), "run")),
                        content);
  g_signal_connect_object (lw_window_get_session (window), "changed-for-long",
                           G_CALLBACK (update_go_button), content, G_CONNECT_SWAPPED);
  add_button (window, "break-all", "media-playback-pause-symbolic", _ ("Break All"), NULL);
  add_button (window, "stop", "media-playback-stop-symbolic", _ ("Stop Debugging"), "stop");
  add_button (window, "restart", "view-refresh-symbolic", _ ("Restart"), NULL);
  add_button (window, "step-over", "lw-step-over-symbolic", _ ("Step Over"), "step");
  add_button (window, "step-into", "lw-step-into-symbolic", _ ("Step Into"), "step");
  add_button (window, "step-out", "lw-step-out-symbolic", _ ("Step Out"), "step");
}

void
lw_run_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "call-stack", N_ ("Call Stack"), lw_call_stack_panel_get_type, LW_DOCK_BOTTOM_LEFT, 1, TRUE,
      "<Control><Alt>c <Alt>7" },
    { "terminal", N_ ("Terminal"), lw_terminal_panel_get_type, LW_DOCK_BOTTOM_MIDDLE, 1, TRUE,
      "<Control>grave" },
    { "output", N_ ("Output"), lw_output_panel_get_type, LW_DOCK_BOTTOM_MIDDLE, 1, TRUE,
      "<Control><Alt>o <Alt>2" },
  };
  static const LwWindowCommand commands[] = {
    { "go", NULL, NULL, N_ ("Start or _Continue"), "debug-run", "F5" },
    { "break-all", NULL, NULL, N_ ("Brea_k All"), "debug-run",
      "<Control><Alt>Pause <Control><Alt>Break Pause" },
    { "stop", NULL, NULL, N_ ("Stop D_ebugging"), "debug-run", "<Shift>F5" },
    { "restart", NULL, NULL, N_ ("_Restart"), "debug-run", "<Control><Shift>F5" },
    { "step-over", NULL, NULL, N_ ("Step _Over"), "debug-step", "F10" },
    { "step-into", NULL, NULL, N_ ("Step _Into"), "debug-step", "F11" },
    { "step-out", NULL, NULL, N_ ("Step Ou_t"), "debug-step", "<Shift>F11" },
    { "step-instruction", NULL, NULL, N_ ("Step I_nstruction"), "debug-step", "<Control>F11" },
    { "run-to-cursor", run_to_cursor, can_go, N_ ("Run to C_ursor"),
      "debug-step source-run gutter-run", "<Control>F10" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  /* The log keeps nothing, so its dock has to listen from the start. */
  lw_window_get_panel (window, "output");
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_commands_add_setting (window, "stop-at-entry", N_ ("Stop at Entr_y"), "debug-options");
  lw_commands_add_setting (window, "follow-child", N_ ("_Follow Child Process"), "debug-options");
  lw_commands_add_setting (window, "break-on-launch", N_ ("Break on Kernel _Launch"),
                           "cuda-options");
  lw_commands_add_setting (window, "break-on-api-error", N_ ("Break on CUDA _API Error"),
                           "cuda-options");
  add_tools (window);
}
