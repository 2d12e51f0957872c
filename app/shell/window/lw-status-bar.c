#include "shell/window/lw-status-bar.h"

#include "core/workbench/lw-status.h"
#include "panels/base/lw-table.h"

struct _LwStatusBar
{
  GtkWidget parent_instance;

  LwSession *session;
  GtkWidget *message;
  GtkWidget *tools;
};

G_DEFINE_FINAL_TYPE (LwStatusBar, lw_status_bar, GTK_TYPE_WIDGET)

static void
update (LwStatusBar *self)
{
  g_autofree char *message = lw_status_dup_message (self->session);
  g_autofree char *tools = lw_status_dup_tools (lw_session_get_inferior (self->session));
  const LwView *view = lw_session_get_view (self->session);

  lw_cell_set_text (self->message, message);
  lw_widget_set_tooltip (self->message, view != NULL ? view->frame->function : NULL);
  if (!g_str_equal (tools, gtk_label_get_text (GTK_LABEL (self->tools))))
    gtk_label_set_text (GTK_LABEL (self->tools), tools);
  for (LwState i = LW_STATE_IDLE; i <= LW_STATE_FAILED; i++)
    lw_widget_toggle_class (self, lw_state_get_name (i), i == lw_session_get_state (self->session));
  lw_widget_toggle_class (self, "past",
                          lw_history_get_past (lw_session_get_inferior (self->session)) != NULL);
}

LwStatusBar *
lw_status_bar_new (LwSession *session)
{
  LwStatusBar *self = g_object_new (LW_TYPE_STATUS_BAR, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "changed-for-long", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "marks-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return self;
}

static void
lw_status_bar_dispose (GObject *object)
{
  LwStatusBar *self = LW_STATUS_BAR (object);

  g_clear_pointer (&self->message, gtk_widget_unparent);
  g_clear_pointer (&self->tools, gtk_widget_unparent);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (lw_status_bar_parent_class)->dispose (object);
}

static void
lw_status_bar_class_init (LwStatusBarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_status_bar_dispose;
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (klass), GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "statusbar");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_STATUS);
}

static void
lw_status_bar_init (LwStatusBar *self)
{
  self->message = lw_cell_new ();
  self->tools = gtk_label_new (NULL);
  gtk_widget_set_parent (self->message, GTK_WIDGET (self));
  gtk_widget_set_parent (self->tools, GTK_WIDGET (self));
}
