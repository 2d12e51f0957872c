#include "panels/variables/lw-watch-panel.h"

#include <glib/gi18n.h>

#include "core/values/lw-watches.h"
#include "panels/variables/lw-variable-view.h"

struct _LwWatchPanel
{
  LwPanel parent_instance;

  LwWatches *watches;
  LwVariableView *view;
};

G_DEFINE_FINAL_TYPE (LwWatchPanel, lw_watch_panel, LW_TYPE_PANEL)

LwVariableTree *
lw_watch_panel_get_tree (LwWatchPanel *self)
{
  return LW_VARIABLE_TREE (self->watches);
}

static void
lw_watch_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  lw_variable_view_describe (LW_WATCH_PANEL (panel)->view, builder);
}

static void
lw_watch_panel_take_expression (LwPanel *panel, const char *expression, const LwFocus *focus)
{
  lw_watches_add (LW_WATCH_PANEL (panel)->watches, expression);
}

static void
delete_watch (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwWatchPanel *self = data;
  LwVariable *row = lw_table_get_selected (lw_variable_view_get_table (self->view));

  if (row != NULL && row->depth == 0)
    lw_watches_remove (self->watches, row->root);
}

static void
lw_watch_panel_constructed (GObject *object)
{
  static const GActionEntry actions[] = { { .name = "delete", .activate = delete_watch } };
  LwWatchPanel *self = LW_WATCH_PANEL (object);

  G_OBJECT_CLASS (lw_watch_panel_parent_class)->constructed (object);

  self->watches = lw_watches_new (lw_panel_get_session (self), TRUE);
  self->view = lw_variable_view_new (LW_VARIABLE_TREE (self->watches), _ ("Watch"));
  lw_panel_set_model (self, self->watches);
  lw_panel_set_content (self, GTK_WIDGET (self->view));
  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_add_shortcut (self, "Delete", "panel.delete");
}

static void
lw_watch_panel_class_init (LwWatchPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_watch_panel_constructed;
  LW_PANEL_CLASS (klass)->describe = lw_watch_panel_describe;
  LW_PANEL_CLASS (klass)->take_expression = lw_watch_panel_take_expression;
}

static void
lw_watch_panel_init (LwWatchPanel *self)
{
}
