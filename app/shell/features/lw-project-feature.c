#include "shell/features/lw-features.h"

void
lw_open_path (LwWindow *window, const char *path, char **arguments)
{
  g_autoptr (LwTarget) target = lw_target_new_for_file (path);

  target->arguments = g_strdupv (arguments);
  lw_session_open (lw_window_get_session (window), target);
}

void
lw_start (LwWindow *window)
{
  lw_session_start (lw_window_get_session (window));
}

void
lw_project_feature_add (LwWindow *window)
{
}
