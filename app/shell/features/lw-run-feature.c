#include <glib/gi18n.h>

#include "core/checker/lw-checker.h"
#include "core/run/lw-runner.h"
#include "panels/run/lw-call-stack-panel.h"
#include "panels/run/lw-output-panel.h"
#include "panels/run/lw-terminal-panel.h"
#include "shell/features/lw-features.h"

static LwRunner *
get_runner (LwWindow *window)
{
  return lw_inferior_get_runner (lw_window_get_inferior (window));
}

static gboolean
has_target (LwInferior *inferior)
{
  return lw_inferior_get_target (inferior) != NULL;
}

static gboolean
can_start (LwInferior *inferior)
{
  return has_target (inferior) && !lw_inferior_is_stopped (inferior) &&
         lw_inferior_get_state (inferior) != LW_STATE_RUNNING;
}

static gboolean
can_go (LwInferior *inferior)
{
  return can_start (inferior) || lw_inferior_can_resume (inferior);
}

/* A server holds its program at the first instruction, so there “start” means “go on”. */
static gboolean
can_start_by_name (LwInferior *inferior)
{
  return can_start (inferior) || (lw_inferior_can_resume (inferior) &&
                                  lw_inferior_get_target (inferior)->kind != LW_TARGET_PROGRAM);
}

static gboolean
can_break (LwInferior *inferior)
{
  /* Under the Memory Checker there is no debugger. */
  return lw_inferior_is_live (inferior) && lw_inferior_get_state (inferior) == LW_STATE_RUNNING &&
         !lw_checker_is_running (lw_inferior_get_checker (inferior));
}

static gboolean
has_exited (LwInferior *inferior)
{
  return lw_inferior_get_state (inferior) == LW_STATE_EXITED;
}

static gboolean
can_stop (LwInferior *inferior)
{
  return lw_inferior_get_state (inferior) != LW_STATE_IDLE && !has_exited (inferior);
}

static gboolean
start (LwWindow *window, const char *argument, GError **error)
{
  lw_start (window);
  return TRUE;
}

static gboolean
move (LwWindow *window, LwMove how)
{
  lw_runner_move (get_runner (window), how);
  return TRUE;
}

static gboolean
resume (LwWindow *window, const char *argument, GError **error)
{
  return move (window, LW_MOVE_CONTINUE);
}

static gboolean
go (LwWindow *window, const char *argument, GError **error)
{
  return (lw_inferior_is_stopped (lw_window_get_inferior (window)) ? resume : start) (
      window, argument, error);
}

static gboolean
step_over (LwWindow *window, const char *argument, GError **error)
{
  return move (window, LW_MOVE_STEP_OVER);
}

static gboolean
step_into (LwWindow *window, const char *argument, GError **error)
{
  return move (window, LW_MOVE_STEP_INTO);
}

static gboolean
step_out (LwWindow *window, const char *argument, GError **error)
{
  return move (window, LW_MOVE_STEP_OUT);
}

static gboolean
step_instruction (LwWindow *window, const char *argument, GError **error)
{
  return move (window, LW_MOVE_STEP_INSTRUCTION);
}

static gboolean
run_to_line (LwWindow *window, const char *file, int line, GError **error)
{
  lw_runner_set_cursor (get_runner (window), file, line);
  return go (window, NULL, error);
}

static gboolean
run_to (LwWindow *window, const char *argument, GError **error)
{
  g_autofree char *file = NULL;
  int line;

  if (!lw_location_parse (argument, &file, &line))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not FILE:LINE."), argument);
  return run_to_line (window, file, line, error);
}

static gboolean
run_to_cursor (LwWindow *window, const char *argument, GError **error)
{
  const char *file;
  int line;

  return lw_get_cursor (window, &file, &line, error) && run_to_line (window, file, line, error);
}

static gboolean
break_all (LwWindow *window, const char *argument, GError **error)
{
  lw_runner_break_all (get_runner (window));
  return TRUE;
}

static gboolean
stop (LwWindow *window, const char *argument, GError **error)
{
  lw_inferior_stop (lw_window_get_inferior (window));
  return TRUE;
}

static gboolean
select_frame (LwWindow *window, const char *argument, GError **error)
{
  gint64 level;

  if (!g_ascii_string_to_signed (argument, 10, 0, G_MAXINT, &level, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not the number of a frame."), argument);
  lw_inferior_select_frame (lw_window_get_inferior (window), (int) level);
  return TRUE;
}

static void
update_go_button (AdwButtonContent *content, LwSession *session)
{
  LwInferior *inferior = lw_session_get_inferior (session);
  const char *label = can_start (inferior) || !has_target (inferior) ? _ ("Start") : _ ("Continue");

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
  static const LwCommand commands[] = {
    { "go", go, can_go, N_ ("Start or _Continue"), "debug-run", "F5" },
    { "start", go, can_start_by_name },
    { "continue", resume, lw_inferior_can_resume },
    { "break-all", break_all, can_break, N_ ("Brea_k All"), "debug-run",
      "<Control><Alt>Pause <Control><Alt>Break Pause" },
    { "stop", stop, can_stop, N_ ("Stop D_ebugging"), "debug-run", "<Shift>F5",
      .is_done = has_exited },
    { "restart", start, has_target, N_ ("_Restart"), "debug-run", "<Control><Shift>F5" },
    { "step-over", step_over, lw_inferior_can_resume, N_ ("Step _Over"), "debug-step", "F10" },
    { "step-into", step_into, lw_inferior_can_resume, N_ ("Step _Into"), "debug-step", "F11" },
    { "step-out", step_out, lw_inferior_can_resume, N_ ("Step Ou_t"), "debug-step", "<Shift>F11" },
    { "step-instruction", step_instruction, lw_inferior_can_resume, N_ ("Step I_nstruction"),
      "debug-step", "<Control>F11" },
    { "run-to-cursor", run_to_cursor, can_go, N_ ("Run to C_ursor"),
      "debug-step source-run gutter-run", "<Control>F10" },
    { "run-to", run_to, can_go, .takes_argument = TRUE },
    { "frame", select_frame, lw_inferior_is_stopped, .takes_argument = TRUE },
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
