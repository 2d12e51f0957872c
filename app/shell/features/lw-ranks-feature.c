#include <glib/gi18n.h>

#include "panels/ranks/lw-ranks-panel.h"
#include "shell/features/lw-features.h"

#define WINDOW_SHARE 0.27
#define CAME_BY_ITSELF "lw-ranks-came-by-itself"

static gboolean
is_open (LwWindow *window, const char *id)
{
  return lw_dock_area_contains (lw_window_get_dock_area (window),
                                GTK_WIDGET (lw_window_get_panel (window, id)));
}

/* It takes its room from the source, beside which the docks of a kernel may have taken theirs. */
static void
on_opened (LwWindow *window)
{
  gboolean was_open = is_open (window, "ranks");

  lw_window_show_panel (window, "ranks");
  if (was_open)
    return;
  g_object_set_data (G_OBJECT (window), CAME_BY_ITSELF, window);
  lw_dock_area_set_share (lw_window_get_dock_area (window), LW_DOCK_LEFT,
                          WINDOW_SHARE /
                              (is_open (window, "diagnosis") ? 1 - LW_DOCK_RIGHT_SHARE : 1));
}

static gboolean
close_if_empty (gpointer data)
{
  LwWindow *window = data;

  if (gtk_widget_get_realized (data) && is_open (window, "ranks") &&
      lw_panel_get_notice (lw_window_get_panel (window, "ranks")) != NULL &&
      g_object_steal_data (data, CAME_BY_ITSELF) != NULL)
    lw_dock_area_remove (lw_window_get_dock_area (window),
                         GTK_WIDGET (lw_window_get_panel (window, "ranks")));
  return G_SOURCE_REMOVE;
}

/* What is opened next may have ranks too. */
static void
on_entered (LwWindow *window)
{
  if (g_object_get_data (G_OBJECT (window), CAME_BY_ITSELF) != NULL)
    g_idle_add_full (G_PRIORITY_DEFAULT, close_if_empty, g_object_ref (window), g_object_unref);
}

void
lw_ranks_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "ranks", N_ ("Ranks"), lw_ranks_panel_get_type, LW_DOCK_LEFT, 1, FALSE, NULL },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  g_signal_connect_object (lw_window_get_workspace (window), "entered", G_CALLBACK (on_entered),
                           window, G_CONNECT_SWAPPED);
  g_signal_connect_object (lw_workbench_get_model (lw_window_get_workbench (window), "ranks"),
                           "opened", G_CALLBACK (on_opened), window, G_CONNECT_SWAPPED);
}
