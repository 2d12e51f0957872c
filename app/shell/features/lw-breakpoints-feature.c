#include <glib/gi18n.h>

#include "panels/run/lw-breakpoint-dialog.h"
#include "panels/run/lw-breakpoints-panel.h"
#include "shell/features/lw-features.h"
#include "shell/window/lw-prompt.h"

static LwBreakpoints *
get_breakpoints (LwWindow *window)
{
  return lw_session_get_breakpoints (lw_window_get_session (window));
}

gboolean
lw_get_cursor (LwWindow *window, const char **file, int *line, GError **error)
{
  LwSourcePanel *source = lw_documents_get_active (lw_window_get_documents (window));

  *file = source != NULL ? lw_source_panel_get_path (source) : NULL;
  *line = source != NULL ? lw_source_panel_get_cursor_line (source) : 0;
  return source != NULL ||
         lw_fail (error, LW_ERROR_FAILED, _ ("Put the cursor on a source line first."));
}

/* The one at the cursor. It is made if there is none. */
static LwBreakpoint *
ensure (LwWindow *window, GError **error)
{
  LwBreakpoint *shown;
  const char *file;
  int line;

  if (!lw_get_cursor (window, &file, &line, error))
    return NULL;
  shown = lw_breakpoints_find_shown (get_breakpoints (window), file, line);
  return shown != NULL ? shown : lw_breakpoints_ensure (get_breakpoints (window), file, line);
}

static gboolean
toggle (LwWindow *window, const char *argument, GError **error)
{
  const char *file;
  int line;

  if (!lw_get_cursor (window, &file, &line, error))
    return FALSE;
  lw_breakpoints_toggle (get_breakpoints (window), file, line);
  return TRUE;
}

static gboolean
toggle_enabled (LwWindow *window, const char *argument, GError **error)
{
  LwBreakpoint *breakpoint = ensure (window, error);

  if (breakpoint == NULL)
    return FALSE;
  breakpoint->enabled = !breakpoint->enabled;
  lw_breakpoints_edited (get_breakpoints (window), breakpoint);
  return TRUE;
}

static gboolean
edit (LwWindow *window, const char *argument, GError **error)
{
  LwBreakpoint *breakpoint = ensure (window, error);

  if (breakpoint != NULL)
    lw_breakpoint_dialog_edit (GTK_WIDGET (window), lw_window_get_session (window), breakpoint);
  return breakpoint != NULL;
}

static gboolean
confine (LwWindow *window, gboolean to_thread, GError **error)
{
  LwBreakpoint *breakpoint = ensure (window, error);

  if (breakpoint == NULL)
    return FALSE;
  lw_breakpoint_confine (
      breakpoint, &lw_session_get_view (lw_window_get_session (window))->context.focus, to_thread);
  lw_breakpoints_edited (get_breakpoints (window), breakpoint);
  return TRUE;
}

static gboolean
break_in_thread (LwWindow *window, const char *argument, GError **error)
{
  return confine (window, TRUE, error);
}

static gboolean
break_in_block (LwWindow *window, const char *argument, GError **error)
{
  return confine (window, FALSE, error);
}

static gboolean
ask_for_function (LwWindow *window, const char *argument, GError **error)
{
  lw_prompt_for_command (window, "break", LW_COMPLETE_FUNCTION, _ ("New Function Breakpoint"),
                         _ ("The name of a function or a kernel. A condition can follow “if”."));
  return TRUE;
}

static gboolean
ask_for_data (LwWindow *window, const char *argument, GError **error)
{
  lw_prompt_for_command (window, "break-data", LW_COMPLETE_EXPRESSION, _ ("New Data Breakpoint"),
                         _ ("A variable, member or element in host memory. The program stops when "
                            "it changes."));
  return TRUE;
}

void
lw_breakpoints_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "breakpoints", N_ ("Breakpoints"), lw_breakpoints_panel_get_type, LW_DOCK_BOTTOM_LEFT, 1,
      TRUE, "<Control><Alt>b" },
  };
  static const LwWindowCommand commands[] = {
    { "toggle-breakpoint", toggle, NULL, N_ ("To_ggle Breakpoint"),
      "debug-breakpoints source-run gutter-breakpoint", "F9" },
    { "enable-breakpoint", toggle_enabled, NULL, N_ ("Enab_le or Disable Breakpoint"),
      "debug-breakpoints gutter-breakpoint", "<Control>F9" },
    { "edit-breakpoint", edit, NULL, N_ ("Breakpoint _Settings…"),
      "debug-breakpoints gutter-breakpoint", "<Alt>F9" },
    { "break-in-thread", break_in_thread, lw_workbench_is_on_device,
      N_ ("Break Only in This _Thread"), "gutter-thread cuda-options" },
    { "break-in-block", break_in_block, lw_workbench_is_on_device, N_ ("Break Only in This _Block"),
      "gutter-thread cuda-options" },
    { "new-function-breakpoint", ask_for_function, NULL, N_ ("New Function _Breakpoint…"),
      "debug-breakpoints", "<Control>b" },
    { "new-data-breakpoint", ask_for_data, lw_workbench_can_change, N_ ("New Data Breakpoint…"),
      "debug-breakpoints" },
    { "delete-breakpoints", NULL, NULL, N_ ("_Delete All Breakpoints"), "debug-breakpoints",
      "<Control><Shift>F9" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
