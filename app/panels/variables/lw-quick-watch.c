#include "panels/variables/lw-quick-watch.h"

#include <glib/gi18n.h>

#include "core/values/lw-watches.h"
#include "panels/base/lw-completer.h"
#include "panels/variables/lw-variable-view.h"

struct _LwQuickWatch
{
  LwPanel parent_instance;

  LwWatches *watches;
  LwVariableView *view;
  GtkWidget *toolbar;
  GtkEditable *entry;
};

G_DEFINE_FINAL_TYPE (LwQuickWatch, lw_quick_watch, LW_TYPE_PANEL)

static void
evaluate (LwQuickWatch *self)
{
  LwVariableTree *tree = LW_VARIABLE_TREE (self->watches);
  g_autoptr (LwVariable) row = NULL;

  lw_watches_set (self->watches, 0, gtk_editable_get_text (self->entry));
  row = g_list_model_get_item (lw_variable_tree_get_rows (tree), 0);
  if (row != NULL)
    lw_variable_tree_open (tree, row);
}

/* Of the selected row, if there is one. */
static void
add_watch (LwQuickWatch *self)
{
  const char *selected = lw_variable_view_get_expression (self->view);

  gtk_widget_activate_action (GTK_WIDGET (self), "win.watch", "s",
                              selected != NULL ? selected : gtk_editable_get_text (self->entry));
}

static void
lw_quick_watch_take_expression (LwPanel *panel, const char *expression, const LwFocus *focus)
{
  LwQuickWatch *self = LW_QUICK_WATCH (panel);

  gtk_editable_set_text (self->entry, expression);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  evaluate (self);
}

static void
lw_quick_watch_constructed (GObject *object)
{
  LwQuickWatch *self = LW_QUICK_WATCH (object);

  G_OBJECT_CLASS (lw_quick_watch_parent_class)->constructed (object);

  lw_entry_add_completion (self->entry, lw_panel_get_inferior (self), LW_COMPLETE_EXPRESSION, NULL,
                           0);
  self->watches = lw_watches_new (lw_panel_get_inferior (self), FALSE);
  self->view = lw_variable_view_new (self->watches, LW_VARIABLE_VIEW_SINGLE, _ ("QuickWatch"));
  lw_panel_set_model (self, self->watches);
  lw_panel_set_toolbar (self, self->toolbar);
  lw_panel_set_content (self, GTK_WIDGET (self->view));
}

static GtkWindow *
find_window (GtkApplicationWindow *parent)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link != NULL; link = link->next)
    if (gtk_window_get_transient_for (link->data) == GTK_WINDOW (parent) &&
        LW_IS_QUICK_WATCH (gtk_window_get_child (link->data)))
      return link->data;
  return NULL;
}

/* A window has one QuickWatch. It is not modal, and follows the program as a dock does. */
void
lw_quick_watch_show (GtkApplicationWindow *parent, LwSession *session, const char *expression)
{
  GtkWindow *window = find_window (parent);

  if (window == NULL)
    {
      g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (
          "/org/lanewise/Lanewise/panels/variables/lw-quick-watch-window.ui");

      window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));
      gtk_window_set_transient_for (window, GTK_WINDOW (parent));
      gtk_window_set_child (window, g_object_new (LW_TYPE_QUICK_WATCH, "session", session, NULL));
      gtk_widget_insert_action_group (GTK_WIDGET (window), "win", G_ACTION_GROUP (parent));
    }

  gtk_window_present (window);
  lw_panel_take_expression (LW_PANEL (gtk_window_get_child (window)), expression, NULL);
}

static void
lw_quick_watch_class_init (LwQuickWatchClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = lw_quick_watch_constructed;
  LW_PANEL_CLASS (klass)->take_expression = lw_quick_watch_take_expression;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/panels/variables/lw-quick-watch.ui");
  gtk_widget_class_bind_template_child (widget_class, LwQuickWatch, toolbar);
  gtk_widget_class_bind_template_child (widget_class, LwQuickWatch, entry);
  gtk_widget_class_bind_template_callback (widget_class, evaluate);
  gtk_widget_class_bind_template_callback (widget_class, add_watch);
}

static void
lw_quick_watch_init (LwQuickWatch *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
