#include "panels/grid/lw-grid-watch-panel.h"

#include <glib/gi18n.h>

#include "core/grid/lw-grid-text.h"
#include "panels/grid/lw-grid-map.h"
#include "panels/memory/lw-memory-widgets.h"

struct _LwGridWatchPanel
{
  LwPanel parent_instance;

  LwGridWatch *watch;
  LwThreadSearch *search;
  GActionMap *options; /* "view.NAME" */
  LwGridMap *map;
  GtkWidget *expression_entry;
  GtkWidget *condition_entry;
  GtkWidget *outcome;
  GtkWidget *progress_row;
  GtkWidget *progress_label;
  GtkWidget *progress_bar;
  GtkWidget *progress_button;
};

G_DEFINE_FINAL_TYPE (LwGridWatchPanel, lw_grid_watch_panel, LW_TYPE_PANEL)

static gboolean
can_resume (LwGridWatchPanel *self)
{
  return lw_grid_watch_is_paused (self->watch) && !lw_model_is_busy (self->search);
}

static void
update_progress (LwGridWatchPanel *self)
{
  double fraction = 0;
  g_autofree char *progress = lw_grid_describe_progress (self->watch, &fraction);

  lw_caption_set (self->outcome, lw_thread_search_get_outcome (self->search));
  gtk_widget_set_visible (self->progress_row, progress != NULL);
  gtk_label_set_text (GTK_LABEL (self->progress_label), progress != NULL ? progress : "");
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress_bar), fraction);
  gtk_button_set_label (GTK_BUTTON (self->progress_button),
                        can_resume (self) ? _ ("Resume") : _ ("Cancel"));
}

static void
update (LwGridWatchPanel *self)
{
  const LwView *view = lw_session_get_view (lw_panel_get_session (self));

  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (self->options, "scope")),
                             g_variant_new_string (lw_grid_watch_get_scope (self->watch)));
  lw_panel_set_action_enabled (self, "find", view != NULL && view->kernel != NULL);
  update_progress (self);
}

void
lw_grid_watch_panel_ask_condition (LwGridWatchPanel *self)
{
  gtk_widget_grab_focus (self->condition_entry);
}

static void
on_progress_button_clicked (LwGridWatchPanel *self)
{
  if (can_resume (self))
    lw_grid_watch_set_paused (self->watch, FALSE);
  else
    lw_grid_watch_cancel (self->watch);
}

static void
on_expression_entered (LwGridWatchPanel *self)
{
  lw_grid_watch_set_expression (self->watch,
                                gtk_editable_get_text (GTK_EDITABLE (self->expression_entry)));
}

static void
on_condition_entered (LwGridWatchPanel *self)
{
  g_autoptr (GError) error = NULL;

  if (!lw_thread_search_start (self->search, &error))
    lw_caption_set (self->outcome, error->message);
}

static void
find (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  on_condition_entered (data);
}

static void
cancel (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  lw_grid_watch_cancel (LW_GRID_WATCH_PANEL (data)->watch);
}

static void
change_scope (GSimpleAction *action, GVariant *state, gpointer data)
{
  lw_grid_watch_set_scope (LW_GRID_WATCH_PANEL (data)->watch, g_variant_get_string (state, NULL),
                           NULL);
}

static gboolean
lw_grid_watch_panel_is_busy (LwPanel *panel)
{
  return lw_grid_map_is_busy (LW_GRID_WATCH_PANEL (panel)->map);
}

static GtkWidget *
make_scope_button (const char *label, const char *tooltip, const char *scope)
{
  return g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "tooltip-text", tooltip,
                       "action-name", "view.scope", "action-target", g_variant_new_string (scope),
                       NULL);
}

static GtkWidget *
make_toolbar (LwGridWatchPanel *self)
{
  GtkGrid *toolbar = GTK_GRID (gtk_grid_new ());
  GtkWidget *scopes = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, NULL);
  GtkWidget *find_button = g_object_new (
      GTK_TYPE_BUTTON, "label", _ ("Find Thread"), "action-name", "panel.find", "tooltip-text",
      _ ("Focus the next thread of the kernel for which the condition is true"), NULL);

  self->expression_entry = lw_expression_entry_new (_ ("Expression"), _ ("expression"), 6,
                                                    G_CALLBACK (on_expression_entered), self);
  self->condition_entry =
      lw_expression_entry_new (_ ("Condition"), _ ("condition, such as isnan(value)"), 6,
                               G_CALLBACK (on_condition_entered), self);
  lw_expression_entry_follow (self->expression_entry, self->watch, "expression");
  g_object_bind_property (self->search, "condition", self->condition_entry, "text",
                          G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  gtk_widget_add_css_class (scopes, "linked");
  gtk_box_append (
      GTK_BOX (scopes),
      make_scope_button (_ ("Focus Block"), _ ("The threads of the focus block"), "block"));
  gtk_box_append (GTK_BOX (scopes),
                  make_scope_button (_ ("All Blocks"),
                                     _ ("The threads of all resident blocks of the kernel"),
                                     "all"));

  gtk_grid_attach (toolbar, self->expression_entry, 0, 0, 1, 1);
  gtk_grid_attach (toolbar, scopes, 1, 0, 1, 1);
  gtk_grid_attach (toolbar, self->condition_entry, 0, 1, 1, 1);
  gtk_grid_attach (toolbar, find_button, 1, 1, 1, 1);
  return GTK_WIDGET (toolbar);
}

static GtkWidget *
make_progress_row (LwGridWatchPanel *self)
{
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->progress_label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->progress_bar =
      g_object_new (GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->progress_button = gtk_button_new ();
  lw_widget_set_label (self->progress_bar, _ ("Progress"));
  gtk_widget_add_css_class (self->progress_label, "numeric");
  gtk_widget_add_css_class (GTK_WIDGET (row), "panel-toolbar");
  g_signal_connect_swapped (self->progress_button, "clicked",
                            G_CALLBACK (on_progress_button_clicked), self);

  gtk_box_append (row, self->progress_label);
  gtk_box_append (row, self->progress_bar);
  gtk_box_append (row, self->progress_button);
  return GTK_WIDGET (row);
}

/* What comes and goes is below the map, whose cells then stay where they are. */
static GtkWidget *
make_content (LwGridWatchPanel *self)
{
  GtkBox *content = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->map = lw_grid_map_new (self->watch);
  self->outcome = lw_caption_new ();
  self->progress_row = make_progress_row (self);
  gtk_widget_add_css_class (self->outcome, "outcome");

  gtk_box_append (content, GTK_WIDGET (self->map));
  gtk_box_append (content, self->outcome);
  gtk_box_append (content, self->progress_row);
  return GTK_WIDGET (content);
}

static void
lw_grid_watch_panel_constructed (GObject *object)
{
  static const GActionEntry options[] = {
    { .name = "scope", .parameter_type = "s", .state = "'block'", .change_state = change_scope },
  };
  static const GActionEntry actions[] = {
    { .name = "find", .activate = find },
    { .name = "cancel", .activate = cancel },
  };
  LwGridWatchPanel *self = LW_GRID_WATCH_PANEL (object);

  G_OBJECT_CLASS (lw_grid_watch_panel_parent_class)->constructed (object);

  self->watch = lw_panel_get_model (self);
  self->search = lw_grid_watch_get_search (self->watch);
  self->options = lw_view_actions_add (self, options, G_N_ELEMENTS (options));
  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_add_shortcut (self, "Escape", "panel.cancel");
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, make_content (self));
  g_signal_connect_object (self->watch, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->search, "changed", G_CALLBACK (update_progress), self,
                           G_CONNECT_SWAPPED);
  update (self);
}

static void
lw_grid_watch_panel_class_init (LwGridWatchPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_grid_watch_panel_constructed;
  LW_PANEL_CLASS (klass)->is_busy = lw_grid_watch_panel_is_busy;
}

static void
lw_grid_watch_panel_init (LwGridWatchPanel *self)
{
}
