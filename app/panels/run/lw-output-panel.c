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

  lw_log_panel_build (object, _ ("Output text"));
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
