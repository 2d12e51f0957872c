#include "panels/run/lw-output-panel.h"

#include <glib/gi18n.h>

struct _LwOutputPanel
{
  LwLogPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (LwOutputPanel, lw_output_panel, LW_TYPE_LOG_PANEL)

static void
lw_output_panel_constructed (GObject *object)
{
  G_OBJECT_CLASS (lw_output_panel_parent_class)->constructed (object);

  lw_log_panel_set_log (
      object, lw_session_get_log (lw_panel_get_session (object)), _ ("Output text"),
      _ ("Messages from the debugger appear here. The program’s own output is in Terminal."));
}

static void
lw_output_panel_class_init (LwOutputPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_output_panel_constructed;
}

static void
lw_output_panel_init (LwOutputPanel *self)
{
}
