#include "panels/variables/lw-quick-watch.h"

#include <glib/gi18n.h>

#include "core/values/lw-watches.h"
#include "panels/variables/lw-variable-view.h"

struct _LwQuickWatch
{
  LwPanel parent_instance;

  LwWatches *watches;
  LwVariableView *view;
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
add_button (LwQuickWatch *self, GtkWidget *toolbar, const char *label, GCallback callback)
{
  GtkWidget *button = gtk_button_new_with_mnemonic (label);

  g_signal_connect_swapped (button, "clicked", callback, self);
  gtk_box_append (GTK_BOX (toolbar), button);
}

static void
lw_quick_watch_constructed (GObject *object)
{
  LwQuickWatch *self = LW_QUICK_WATCH (object);
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  G_OBJECT_CLASS (lw_quick_watch_parent_class)->constructed (object);

  self->entry =
      g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "placeholder-text", _ ("Expression"), NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->entry), "code");
  lw_widget_set_label (self->entry, _ ("Expression"));
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (evaluate), self);
  gtk_box_append (GTK_BOX (toolbar), GTK_WIDGET (self->entry));
  add_button (self, toolbar, _ ("_Reevaluate"), G_CALLBACK (evaluate));
  add_button (self, toolbar, _ ("Add _Watch"), G_CALLBACK (add_watch));

  self->watches = lw_watches_new (lw_panel_get_inferior (self), FALSE);
  self->view = lw_variable_view_new (self->watches, LW_VARIABLE_VIEW_SINGLE, _ ("QuickWatch"));
  lw_panel_set_model (self, self->watches);
  lw_panel_set_toolbar (self, toolbar);
  lw_panel_set_content (self, GTK_WIDGET (self->view));
  lw_panel_add_shortcut (self, "Escape", "window.close");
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
      window = g_object_new (GTK_TYPE_WINDOW, "title", _ ("QuickWatch"), "transient-for", parent,
                             "destroy-with-parent", TRUE, "default-width", 680, "default-height",
                             380, "child",
                             g_object_new (LW_TYPE_QUICK_WATCH, "session", session, NULL), NULL);
      gtk_widget_insert_action_group (GTK_WIDGET (window), "win", G_ACTION_GROUP (parent));
    }

  gtk_window_present (window);
  lw_panel_take_expression (LW_PANEL (gtk_window_get_child (window)), expression, NULL);
}

static void
lw_quick_watch_class_init (LwQuickWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_quick_watch_constructed;
  LW_PANEL_CLASS (klass)->take_expression = lw_quick_watch_take_expression;
}

static void
lw_quick_watch_init (LwQuickWatch *self)
{
}
