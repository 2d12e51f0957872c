#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-words.h"
#include "core/run/lw-host-code.h"
#include "panels/base/lw-table.h"
#include "panels/run/lw-call-stack-panel.h"
#include "panels/run/lw-output-panel.h"
#include "panels/run/lw-signals-panel.h"
#include "panels/run/lw-terminal-panel.h"
#include "shell/features/lw-features.h"

static gboolean
can_go (LwWorkbench *workbench)
{
  return lw_workbench_find_command ("go")->is_available (workbench);
}

static gboolean
can_move_on_host (LwWorkbench *workbench)
{
  return lw_workbench_find_command ("set-next-statement")->is_available (workbench);
}

static gboolean
run_at_cursor (LwWindow *window, const char *command, GError **error)
{
  g_autofree char *name = NULL;
  g_autofree char *location = NULL;
  const char *file;
  int line;

  if (!lw_get_cursor (window, &file, &line, error))
    return FALSE;
  name = lw_bytes_to_text (file);
  location = g_strdup_printf ("%s:%d", name, line);
  return lw_workbench_run (lw_window_get_workbench (window), command, location, error);
}

static gboolean
run_to_cursor (LwWindow *window, const char *argument, GError **error)
{
  return run_at_cursor (window, "run-to", error);
}

static gboolean
jump_to_cursor (LwWindow *window, const char *argument, GError **error)
{
  return run_at_cursor (window, "set-next-statement", error);
}

static void
show_menu_at_pointer (LwWindow *window, GMenu *menu)
{
  GtkWidget *content = gtk_window_get_child (GTK_WINDOW (window));
  GdkSeat *seat = gdk_display_get_default_seat (gtk_widget_get_display (content));
  double x = gtk_widget_get_width (content) / 4.0;
  double y = gtk_widget_get_height (content) / 4.0;
  double pointer[2];
  double margin[2];

  gtk_native_get_surface_transform (GTK_NATIVE (window), &margin[0], &margin[1]);
  if (seat != NULL && gdk_seat_get_pointer (seat) != NULL &&
      gdk_surface_get_device_position (gtk_native_get_surface (GTK_NATIVE (window)),
                                       gdk_seat_get_pointer (seat), &pointer[0], &pointer[1], NULL))
    {
      x = pointer[0] - margin[0];
      y = pointer[1] - margin[1];
    }
  lw_context_menu_show (content, G_MENU_MODEL (menu), x, y);
}

static void
offer_calls (LwJob *job, gpointer window)
{
  LwInferior *inferior = lw_window_get_inferior (window);
  g_autoptr (LwView) view = lw_view_ref (lw_inferior_get_view (inferior));
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) calls = lw_host_code_list_calls (inferior, view, job, &error);
  g_autoptr (GMenu) menu = g_menu_new ();

  if (lw_job_is_cancelled (job))
    return;

  for (guint i = 0; calls != NULL && i < calls->len; i++)
    {
      const char *callee = g_array_index (calls, LwCall, i).callee;
      g_autofree char *label =
          lw_name_shorten (callee != NULL ? callee : _ ("(through a pointer)"), NULL);
      g_autofree char *number = g_strdup_printf ("%u", i + 1);

      lw_commands_append_choice (menu, label, "win.step-into-specific", number);
    }

  if (calls != NULL && calls->len > 0)
    show_menu_at_pointer (window, menu);
  else
    lw_inferior_report_problem (inferior, "%s",
                                error != NULL
                                    ? error->message
                                    : _ ("The rest of the line calls no function to step into."));
}

static gboolean
choose_call (LwWindow *window, const char *argument, GError **error)
{
  lw_inferior_start_job (lw_window_get_inferior (window), LW_PRIORITY_VISIBLE, offer_calls,
                         g_object_ref (window), g_object_unref);
  return TRUE;
}

static void
update_go_button (AdwButtonContent *content, LwSession *session)
{
  const char *label = lw_session_get_shown_view (session) != NULL ||
                              lw_world_is_alive (lw_session_get_world (session)) ||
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
    { "signals", N_ ("Signals"), lw_signals_panel_get_type, LW_DOCK_BOTTOM_MIDDLE, 1, FALSE,
      "<Control><Alt>e" },
  };
  static const LwWindowCommand commands[] = {
    { "go", NULL, NULL, N_ ("Start or _Continue"), "debug-run", "F5" },
    { "break-all", NULL, NULL, N_ ("Brea_k All"), "debug-run",
      "<Control><Alt>Pause <Control><Alt>Break Pause" },
    { "stop", NULL, NULL, N_ ("Stop D_ebugging"), "debug-run", "<Shift>F5" },
    { "restart", NULL, NULL, N_ ("_Restart"), "debug-run", "<Control><Shift>F5" },
    { "step-over", NULL, NULL, N_ ("Step _Over"), "debug-step", "F10" },
    { "step-into", NULL, NULL, N_ ("Step _Into"), "debug-step", "F11" },
    { "choose-call", choose_call, can_move_on_host, N_ ("Step Into Specific…"),
      "debug-step source-run", "<Shift><Alt>F11" },
    { "step-out", NULL, NULL, N_ ("Step Ou_t"), "debug-step", "<Shift>F11" },
    { "step-instruction", NULL, NULL, N_ ("Step I_nstruction"), "debug-step", "<Control>F11" },
    { "run-to-cursor", run_to_cursor, can_go, N_ ("Run to C_ursor"),
      "debug-step source-run gutter-run", "<Control>F10" },
    { "jump-to-cursor", jump_to_cursor, can_move_on_host, N_ ("Set Ne_xt Statement"),
      "debug-step source-run gutter-run", "<Control><Shift>F10" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  /* The log keeps nothing, so its dock has to listen from the start. */
  lw_window_get_panel (window, "output");
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_commands_add_setting (window, "just-my-code", N_ ("_Just My Code"), "debug-options");
  lw_commands_add_setting (window, "break-on-throw", N_ ("Break on Throw"), "debug-options");
  lw_commands_add_setting (window, "stop-at-entry", N_ ("Stop at Entr_y"), "debug-options");
  lw_commands_add_setting (window, "follow-child", N_ ("_Follow Child Process"), "debug-options");
  lw_commands_add_setting (window, "break-on-launch", N_ ("Break on Kernel _Launch"),
                           "cuda-options");
  lw_commands_add_setting (window, "break-on-api-error", N_ ("Break on CUDA _API Error"),
                           "cuda-options");
  add_tools (window);
}
