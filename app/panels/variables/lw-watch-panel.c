#include "panels/variables/lw-watch-panel.h"

#include <glib/gi18n.h>

#include "panels/variables/lw-variable-view.h"

struct _LwWatchPanel
{
  LwPanel parent_instance;
};

G_DEFINE_FINAL_TYPE (LwWatchPanel, lw_watch_panel, LW_TYPE_PANEL)

static void
lw_watch_panel_constructed (GObject *object)
{
  G_OBJECT_CLASS (lw_watch_panel_parent_class)->constructed (object);

  lw_panel_set_content (object,
                        GTK_WIDGET (lw_variable_view_new (lw_panel_get_model (object),
                                                          LW_VARIABLE_VIEW_WATCHES, _ ("Watch"))));
}

static void
lw_watch_panel_class_init (LwWatchPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_watch_panel_constructed;
}

static void
lw_watch_panel_init (LwWatchPanel *self)
{
}
