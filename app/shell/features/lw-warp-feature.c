#include <glib/gi18n.h>

#include "panels/warp/lw-value-layer.h"
#include "panels/warp/lw-warp-watch-panel.h"
#include "shell/features/lw-features.h"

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

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add_setting (window, "inline-values", N_ ("_Values in Source"), "view-display");
  lw_commands_add_setting (window, "automatic-columns", N_ ("_Automatic Columns in Warp Watch"),
                           "view-display");
  g_signal_connect (lw_window_get_documents (window), "opened", G_CALLBACK (on_document_opened),
                    NULL);
}
