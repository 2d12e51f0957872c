/* CUDA > Freeze. The menu and the toolbar both show the action's state, which follows the runner.
 */

#include <glib/gi18n.h>

#include "core/run/lw-runner.h"
#include "shell/features/lw-features.h"

static LwFreezeMode
get_mode (LwSession *session)
{
  return lw_runner_get_mode (lw_inferior_get_runner (lw_session_get_inferior (session)));
}

static void
update_action (GSimpleAction *action, LwSession *session)
{
  g_simple_action_set_state (action,
                             g_variant_new_string (lw_freeze_mode_get_name (get_mode (session))));
}

static void
update_button (GtkMenuButton *button, LwSession *session)
{
  gtk_menu_button_set_label (button, lw_freeze_mode_get_label (get_mode (session)));
}

static void
add_tools (LwWindow *window, LwSession *session, GMenu *modes)
{
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "focus-on-click", FALSE, "tooltip-text",
                                    _ ("Which warps make progress"), NULL);
  GtkWidget *label = gtk_label_new (_ ("Freeze"));

  lw_menu_button_set_menu (button, modes);
  gtk_widget_add_css_class (label, "toolbar-caption");
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), button);
  lw_window_add_tool (window, LW_TOOLBAR_FREEZE, label);
  lw_window_add_tool (window, LW_TOOLBAR_FREEZE, button);
  g_signal_connect_object (session, "marks-changed", G_CALLBACK (update_button), button,
                           G_CONNECT_SWAPPED);
  update_button (GTK_MENU_BUTTON (button), session);
}

void
lw_freeze_feature_add (LwWindow *window)
{
  LwSession *session = lw_window_get_session (window);
  GSimpleAction *action = lw_commands_add_choice (window, "freeze");
  g_autoptr (GMenu) modes = g_menu_new ();

  g_signal_connect_object (session, "marks-changed", G_CALLBACK (update_action), action,
                           G_CONNECT_SWAPPED);
  update_action (action, session);

  for (LwFreezeMode mode = 0; mode < LW_N_FREEZE_MODES; mode++)
    {
      g_autofree char *detailed =
          g_strconcat ("win.freeze::", lw_freeze_mode_get_name (mode), NULL);

      g_menu_append (modes, lw_freeze_mode_get_label (mode), detailed);
    }
  g_menu_append_submenu (lw_commands_get_menu (window, "cuda-freeze"), _ ("Free_ze"),
                         G_MENU_MODEL (modes));
  lw_commands_add_setting (window, "release-barriers", N_ ("_Release Barriers Without Stopping"),
                           "cuda-freeze");
  add_tools (window, session, modes);
}
