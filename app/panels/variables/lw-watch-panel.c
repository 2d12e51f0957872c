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
  lw_variable_view_reveal_last (LW_WATCH_PANEL (panel)->view);
}

static void
lw_watch_panel_save (LwPanel *panel, JsonObject *state)
{
  LwWatches *watches = LW_WATCH_PANEL (panel)->watches;
  JsonArray *expressions = json_array_new ();

  for (guint i = 0; i < lw_watches_get_count (watches); i++)
    json_array_add_string_element (expressions, lw_watches_get (watches, i));
  json_object_set_array_member (state, "expressions", expressions);
}

static void
lw_watch_panel_load (LwPanel *panel, JsonObject *state)
{
  JsonNode *member = json_object_get_member (state, "expressions");
  JsonArray *expressions =
      member != NULL && JSON_NODE_HOLDS_ARRAY (member) ? json_node_get_array (member) : NULL;
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; expressions != NULL && i < json_array_get_length (expressions); i++)
    if (json_node_get_value_type (json_array_get_element (expressions, i)) == G_TYPE_STRING)
      g_ptr_array_add (texts, (gpointer) json_array_get_string_element (expressions, i));
  lw_watches_replace_all (LW_WATCH_PANEL (panel)->watches, (const char *const *) texts->pdata);
}

static void
lw_watch_panel_constructed (GObject *object)
{
  LwWatchPanel *self = LW_WATCH_PANEL (object);

  G_OBJECT_CLASS (lw_watch_panel_parent_class)->constructed (object);

  self->watches = lw_watches_new (lw_panel_get_inferior (self), TRUE);
  self->view = lw_variable_view_new (self->watches, LW_VARIABLE_VIEW_WATCHES, _ ("Watch"));
  lw_panel_set_model (self, self->watches);
  lw_panel_set_content (self, GTK_WIDGET (self->view));
}

static void
lw_watch_panel_class_init (LwWatchPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_watch_panel_constructed;
  LW_PANEL_CLASS (klass)->describe = lw_watch_panel_describe;
  LW_PANEL_CLASS (klass)->take_expression = lw_watch_panel_take_expression;
  LW_PANEL_CLASS (klass)->save = lw_watch_panel_save;
  LW_PANEL_CLASS (klass)->load = lw_watch_panel_load;
}

static void
lw_watch_panel_init (LwWatchPanel *self)
{
}
