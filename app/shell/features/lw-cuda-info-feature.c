#include <glib/gi18n.h>

#include "core/info/lw-navigation.h"
#include "shell/features/lw-features.h"

static gboolean
has_kernels (LwSession *session)
{
  return lw_is_stopped (session) && lw_session_get_view (session)->kernels->len > 0;
}

static gboolean
set_focus (LwWindow *window, const char *argument, GError **error)
{
  return lw_session_focus_text (lw_window_get_session (window), argument, error);
}

static gboolean
next_warp (LwWindow *window, const char *argument, GError **error)
{
  lw_session_focus_next_warp (lw_window_get_session (window), FALSE);
  return TRUE;
}

static gboolean
previous_warp (LwWindow *window, const char *argument, GError **error)
{
  lw_session_focus_next_warp (lw_window_get_session (window), TRUE);
  return TRUE;
}

void
lw_cuda_info_feature_add (LwWindow *window)
{
  static const LwCommand commands[] = {
    { "focus", set_focus, lw_is_stopped, .takes_argument = TRUE },
    { "next-warp", next_warp, has_kernels, N_ ("_Next Warp"), "cuda-focus",
      "<Control><Alt>period" },
    { "previous-warp", previous_warp, has_kernels, N_ ("_Previous Warp"), "cuda-focus",
      "<Control><Alt>comma" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
