/* The errors of the last build, in the source. */

#include <glib/gi18n.h>

#include "shell/features/lw-features.h"

static gboolean
step (LwWindow *window, gboolean is_forward)
{
  LwBuildErrors *errors = g_object_get_data (G_OBJECT (window), "lw-build-errors");

  lw_documents_go_to (lw_window_get_documents (window),
                      lw_build_errors_step (errors, is_forward)->spot);
  return TRUE;
}

static gboolean
next_error (LwWindow *window, const char *argument, GError **error)
{
  return step (window, TRUE);
}

static gboolean
previous_error (LwWindow *window, const char *argument, GError **error)
{
  return step (window, FALSE);
}

static void
update_enabled (GSimpleAction *action, LwBuildErrors *errors)
{
  g_simple_action_set_enabled (action, lw_build_errors_get_count (errors) > 0);
}

static void
on_document_opened (LwBuildErrors *errors, LwSourcePanel *panel)
{
  lw_source_panel_show_errors (panel, errors);
}

void
lw_errors_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "next-error", next_error, NULL, N_ ("_Next Error"), "build", "F8 <Control><Shift>F12" },
    { "previous-error", previous_error, NULL, N_ ("_Previous Error"), "build", "<Shift>F8" },
  };
  LwBuildErrors *errors = lw_build_errors_new (lw_window_get_workspace (window),
                                               lw_session_get_log (lw_window_get_session (window)));

  g_object_set_data_full (G_OBJECT (window), "lw-build-errors", errors, g_object_unref);
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      GAction *action = g_action_map_lookup_action (G_ACTION_MAP (window), commands[i].name);

      g_signal_connect_object (errors, "changed", G_CALLBACK (update_enabled), action,
                               G_CONNECT_SWAPPED);
      update_enabled (G_SIMPLE_ACTION (action), errors);
    }
  g_signal_connect_object (lw_window_get_documents (window), "opened",
                           G_CALLBACK (on_document_opened), errors, G_CONNECT_SWAPPED);
}
