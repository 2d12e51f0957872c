#include "panels/history/lw-timeline-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "panels/history/lw-timeline-view.h"

struct _LwTimelinePanel
{
  LwPanel parent_instance;

  LwTimeline *timeline;
  GtkEditable *entry;
  char *expression; /* that the entry was last given */
};

G_DEFINE_FINAL_TYPE (LwTimelinePanel, lw_timeline_panel, LW_TYPE_PANEL)

/* What is being typed outlasts a step. */
static void
update (LwTimelinePanel *self)
{
  if (lw_text_set (&self->expression, lw_timeline_get_expression (self->timeline)))
    gtk_editable_set_text (self->entry, self->expression);
}

static void
on_activate (LwTimelinePanel *self)
{
  lw_timeline_set_expression (self->timeline, gtk_editable_get_text (self->entry));
}

static GtkWidget *
make_toolbar (LwTimelinePanel *self)
{
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  self->entry = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "placeholder-text",
                              _ ("An expression to colour the lanes by"), NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->entry), "code");
  lw_widget_set_label (self->entry, _ ("Timeline expression"));
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (on_activate), self);

  gtk_box_append (GTK_BOX (toolbar), GTK_WIDGET (self->entry));
  gtk_box_append (GTK_BOX (toolbar), g_object_new (GTK_TYPE_BUTTON, "label", _ ("Step Until…"),
                                                   "action-name", "win.ask-step-until", NULL));
  return toolbar;
}

static void
lw_timeline_panel_constructed (GObject *object)
{
  LwTimelinePanel *self = LW_TIMELINE_PANEL (object);

  G_OBJECT_CLASS (lw_timeline_panel_parent_class)->constructed (object);

  self->timeline = lw_panel_get_model (self);
  lw_panel_set_toolbar (self, make_toolbar (self));
  lw_panel_set_content (self, lw_timeline_view_new (self->timeline));
  g_signal_connect_object (self->timeline, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

static void
lw_timeline_panel_finalize (GObject *object)
{
  g_free (LW_TIMELINE_PANEL (object)->expression);

  G_OBJECT_CLASS (lw_timeline_panel_parent_class)->finalize (object);
}

static void
lw_timeline_panel_class_init (LwTimelinePanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_timeline_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_timeline_panel_finalize;
}

static void
lw_timeline_panel_init (LwTimelinePanel *self)
{
}
