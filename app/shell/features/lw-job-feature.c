/* Debug > Move Ranks, and Rank Watch. The toolbar has the one, and the window the other, only for a
 * target that has a launcher. */

#include <glib/gi18n.h>

#include "panels/ranks/lw-rank-watch-panel.h"
#include "shell/features/lw-features.h"

static const char *const labels[LW_N_MOVED] = {
  [LW_MOVED_ALL] = N_ ("All Ranks"),
  [LW_MOVED_GROUP] = N_ ("This Group"),
  [LW_MOVED_ONE] = N_ ("This Rank"),
};

static void
update_action (GSimpleAction *action, LwWorld *world)
{
  g_simple_action_set_state (
      action, g_variant_new_string (lw_moved_ranks_get_name (lw_world_get_moved (world))));
}

static void
update_label (GtkMenuButton *button, LwWorld *world)
{
  const char *label = _ (labels[lw_world_get_moved (world)]);

  if (g_strcmp0 (label, gtk_menu_button_get_label (button)) != 0)
    gtk_menu_button_set_label (button, label);
}

static void
follow_target (GtkWidget *button, LwSession *session)
{
  const LwTarget *target = lw_session_get_target (session);
  gboolean has_launcher = target != NULL && target->launcher != NULL;
  LwWindow *window = LW_WINDOW (gtk_widget_get_root (button));

  if (window == NULL || has_launcher == gtk_widget_get_visible (button))
    return;

  gtk_widget_set_visible (button, has_launcher);
  if (has_launcher)
    lw_window_show_panel (window, "rank-watch");
  else if (lw_dock_area_contains (lw_window_get_dock_area (window),
                                  GTK_WIDGET (lw_window_get_panel (window, "rank-watch"))))
    lw_dock_area_remove (lw_window_get_dock_area (window),
                         GTK_WIDGET (lw_window_get_panel (window, "rank-watch")));
}

static void
add_tool (LwWindow *window, LwWorld *world, GMenu *choices)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "focus-on-click", FALSE, "visible", FALSE, "tooltip-text",
                    _ ("Which ranks continue, pause and step"), NULL);

  lw_menu_button_set_menu (button, choices);
  lw_window_add_tool (window, LW_TOOLBAR_RUN, button);
  g_signal_connect_object (lw_window_get_session (window), "changed", G_CALLBACK (follow_target),
                           button, G_CONNECT_SWAPPED);
  g_signal_connect_object (world, "changed", G_CALLBACK (update_label), button, G_CONNECT_SWAPPED);
  update_label (GTK_MENU_BUTTON (button), world);
}

void
lw_job_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "rank-watch", N_ ("Rank Watch"), lw_rank_watch_panel_get_type, LW_DOCK_BOTTOM_RIGHT, 1, FALSE,
      NULL },
  };
  LwWorld *world = lw_session_get_world (lw_window_get_session (window));
  GSimpleAction *action = lw_commands_add_choice (window, "move-ranks");
  g_autoptr (GMenu) choices = g_menu_new ();

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  g_signal_connect_object (world, "changed", G_CALLBACK (update_action), action, G_CONNECT_SWAPPED);
  update_action (action, world);

  for (LwMovedRanks moved = 0; moved < LW_N_MOVED; moved++)
    lw_commands_append_choice (choices, _ (labels[moved]), "win.move-ranks",
                               lw_moved_ranks_get_name (moved));
  g_menu_append_submenu (lw_commands_get_menu (window, "debug-step"), _ ("Move Ranks"),
                         G_MENU_MODEL (choices));
  add_tool (window, world, choices);
}
