#include "panels/ranks/lw-ranks-panel.h"

#include "panels/base/lw-heading.h"
#include "panels/ranks/lw-merged-stack-view.h"
#include "panels/ranks/lw-rank-table.h"

#define MAX_SUMMARY_HEIGHT 220

struct _LwRanksPanel
{
  LwPanel parent_instance;

  LwRanks *ranks;
  GtkLabel *summary;
  GtkWidget *head;
  GtkWidget *table;
  GtkWidget *stacks;
};

G_DEFINE_FINAL_TYPE (LwRanksPanel, lw_ranks_panel, LW_TYPE_PANEL)

static void
update (LwRanksPanel *self)
{
  const char *summary = lw_ranks_get_summary (self->ranks);

  if (summary != NULL && !g_str_equal (summary, gtk_label_get_text (self->summary)))
    gtk_label_set_text (self->summary, summary);
  gtk_widget_set_visible (self->head, summary != NULL);
  gtk_widget_set_visible (self->table, lw_ranks_get_all (self->ranks)->len > 0);
  gtk_widget_set_visible (self->stacks, lw_ranks_get_stacks (self->ranks)->len > 0);
}

static void
lw_ranks_panel_constructed (GObject *object)
{
  LwRanksPanel *self = LW_RANKS_PANEL (object);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  G_OBJECT_CLASS (lw_ranks_panel_parent_class)->constructed (object);

  self->ranks = lw_panel_get_model (self);
  self->summary = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                "xalign", 0.0, "yalign", 0.0, "selectable", TRUE, "margin-start", 8,
                                "margin-end", 8, "margin-top", 6, "margin-bottom", 6, NULL);
  self->head = lw_heading_new (GTK_WIDGET (self->summary), MAX_SUMMARY_HEIGHT);
  self->table = lw_rank_table_new (self->ranks);
  self->stacks = lw_merged_stack_view_new (self->ranks, lw_panel_get_session (self));

  gtk_box_append (GTK_BOX (box), self->head);
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "vexpand",
                                TRUE, "start-child", self->table, "end-child", self->stacks, NULL));
  lw_panel_set_content (self, box);
  g_signal_connect_object (self->ranks, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

static void
lw_ranks_panel_class_init (LwRanksPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_ranks_panel_constructed;
}

static void
lw_ranks_panel_init (LwRanksPanel *self)
{
}
