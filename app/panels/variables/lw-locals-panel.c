#include "panels/variables/lw-locals-panel.h"

#include <glib/gi18n.h>

#include "panels/variables/lw-variable-view.h"

struct _LwLocalsPanel
{
  LwPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (LwLocalsPanel, lw_locals_panel, LW_TYPE_PANEL)

static void
lw_locals_panel_constructed (GObject *object)
{
  G_OBJECT_CLASS (lw_locals_panel_parent_class)->constructed (object);

  lw_panel_set_content (object,
                        GTK_WIDGET (lw_variable_view_new (lw_panel_get_model (object),
                                                          LW_VARIABLE_VIEW_LOCALS, _ ("Locals"))));
}

static void
lw_locals_panel_class_init (LwLocalsPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_locals_panel_constructed;
}

static void
lw_locals_panel_init (LwLocalsPanel *self)
{
}
