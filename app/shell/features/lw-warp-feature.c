#include <glib/gi18n.h>

#include "panels/warp/lw-value-layer.h"
#include "panels/warp/lw-warp-watch-panel.h"
#include "shell/features/lw-features.h"

static gboolean
warp_watch (LwWindow *window, const char *expression, GError **error)
{
  lw_panel_take_expression (lw_window_show_panel (window, "warp-watch-1"), expression, NULL);
  return TRUE;
}

static gboolean
access_pattern (LwWindow *window, const char *expression, GError **error)
{
  lw_warp_watch_panel_show_access (
      LW_WARP_WATCH_PANEL (lw_window_show_panel (window, "warp-watch-1")), expression);
  return TRUE;
}

static void
on_document_opened (LwDocuments *documents, LwSourcePanel *panel)
{
  lw_value_layer_add (panel, lw_strip_layer_add (panel));
}

void
lw_warp_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "warp-watch", N_ ("Warp Watch"), lw_warp_watch_panel_get_type, LW_DOCK_RIGHT, 4, TRUE,
      "<Control><Alt><Shift>w" },
  };
  static const LwWindowCommand commands[] = {
    { "warp-watch", warp_watch, .takes_argument = TRUE },
    { "access-pattern", access_pattern, .takes_argument = TRUE },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_commands_add_setting (window, "inline-values", N_ ("_Values in Source"), "view-display");
  g_signal_connect (lw_window_get_documents (window), "opened", G_CALLBACK (on_document_opened),
                    NULL);
}
