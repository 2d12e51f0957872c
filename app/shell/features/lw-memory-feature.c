#include <glib/gi18n.h>

#include "panels/memory/lw-memory-panel.h"
#include "shell/features/lw-features.h"

void
lw_memory_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "memory", N_ ("Memory"), lw_memory_panel_get_type, LW_DOCK_BOTTOM_MIDDLE, 4, TRUE,
      "<Alt>6 <Control><Alt>m" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
}
