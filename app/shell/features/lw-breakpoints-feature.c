#include <glib/gi18n.h>

#include "shell/features/lw-features.h"

static LwBreakpoints *
get_breakpoints (LwWindow *window)
{
  return lw_session_get_breakpoints (lw_window_get_session (window));
}

static gboolean
add (LwWindow *window, const char *text, GError **error)
{
  return lw_breakpoints_add_from_text (get_breakpoints (window), text, error);
}

static gboolean
delete_all (LwWindow *window, const char *argument, GError **error)
{
  lw_breakpoints_remove_all (get_breakpoints (window));
  return TRUE;
}

void
lw_breakpoints_feature_add (LwWindow *window)
{
  static const LwCommand commands[] = {
    { "break", add, .takes_argument = TRUE },
    { "delete-breakpoints", delete_all, NULL, N_ ("_Delete All Breakpoints"), "debug-breakpoints",
      "<Control><Shift>F9" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
