#include "panels/variables/lw-locals-panel.h"

#include <glib/gi18n.h>

#include "core/values/lw-locals.h"
#include "panels/variables/lw-variable-view.h"

struct _LwLocalsPanel
{
  LwPanel parent_instance;

  LwVariableTree *tree;
  LwVariableView *view;
};

G_DEFINE_FINAL_TYPE (LwLocalsPanel, lw_locals_panel, LW_TYPE_PANEL)

LwVariableTree *
lw_locals_panel_get_tree (LwLocalsPanel *self)
{
  return self->tree;
}

static void
lw_locals_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  lw_variable_view_describe (LW_LOCALS_PANEL (panel)->view, builder);
}

static void
lw_locals_panel_constructed (GObject *object)
{
  LwLocalsPanel *self = LW_LOCALS_PANEL (object);

  G_OBJECT_CLASS (lw_locals_panel_parent_class)->constructed (object);

  self->tree = LW_VARIABLE_TREE (lw_locals_new (lw_panel_get_inferior (self)));
  self->view = lw_variable_view_new (self->tree, LW_VARIABLE_VIEW_LOCALS, _ ("Locals"));
  lw_panel_set_model (self, self->tree);
  lw_panel_set_content (self, GTK_WIDGET (self->view));
}

static void
lw_locals_panel_class_init (LwLocalsPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_locals_panel_constructed;
  LW_PANEL_CLASS (klass)->describe = lw_locals_panel_describe;
}

static void
lw_locals_panel_init (LwLocalsPanel *self)
{
}
