#include "panels/ranks/lw-merged-stack-view.h"

#include <glib/gi18n.h>

#include "panels/base/lw-long-table.h"
#include "panels/base/lw-widget.h"

#define INDENT 12
#define MAX_INDENTS 8

struct _LwMergedStackView
{
  AdwBin parent_instance;

  LwRanks *ranks;
  LwSession *session;
  LwLongTable *list;
};

G_DEFINE_FINAL_TYPE (LwMergedStackView, lw_merged_stack_view, ADW_TYPE_BIN)

/* NULL past the end. */
static const LwStackLine *
get_line_at (LwMergedStackView *self, guint position)
{
  const GArray *lines = lw_ranks_get_stacks (self->ranks);

  return position < lines->len ? lw_stack_line_at (lines, position) : NULL;
}

static const LwStackLine *
get_line (LwMergedStackView *self, gpointer proxy)
{
  return get_line_at (self, lw_long_table_get_position (self->list, proxy));
}

static gboolean
has_current (LwMergedStackView *self, const LwStackLine *line)
{
  return g_ptr_array_find (line->ranks, lw_ranks_get_current (self->ranks), NULL);
}

static char *
get_text (gpointer proxy, gpointer self)
{
  const LwStackLine *line = get_line (self, proxy);

  return line != NULL ? lw_stack_line_dup_text (line) : NULL;
}

static char *
get_source (gpointer proxy, gpointer self)
{
  const LwStackLine *line = get_line (self, proxy);

  return line != NULL && line->frame != NULL ? lw_frame_dup_origin (line->frame) : NULL;
}

static void
update_cell (GtkWidget *cell, gpointer proxy, gpointer self)
{
  const LwStackLine *line = get_line (self, proxy);

  lw_widget_toggle_class (cell, "rank-heading", line != NULL && line->frame == NULL);
  lw_widget_toggle_class (cell, "code", line != NULL && line->frame != NULL);
  lw_widget_toggle_class (cell, "dim", line != NULL && !has_current (self, line));
}

static void
update_source (GtkWidget *cell, gpointer proxy, gpointer self)
{
  update_cell (cell, proxy, self);
  lw_cell_update_place (cell, proxy, self);
}

static void
update_text (GtkWidget *cell, gpointer proxy, gpointer self)
{
  const LwStackLine *line = get_line (self, proxy);

  update_cell (cell, proxy, self);
  lw_widget_set_tooltip (cell, gtk_inscription_get_text (GTK_INSCRIPTION (cell)));
  if (line != NULL)
    gtk_widget_set_margin_start (
        cell, INDENT * (int) MIN (line->depth + (line->frame != NULL), MAX_INDENTS));
}

/* A heading leads to the first of its ranks, and a frame to its line. */
static void
go_to_selected (LwMergedStackView *self)
{
  const LwStackLine *line =
      get_line_at (self, (guint) lw_long_table_get_state (self->list).selected);

  if (line == NULL)
    return;
  if (line->frame == NULL && !has_current (self, line))
    lw_ranks_choose (self->ranks, lw_rank_at (line->ranks, 0));
  else if (line->frame != NULL && line->frame->file != NULL)
    lw_session_reveal (self->session, line->frame->file, line->frame->line);
}

static void
activate_go (GtkWidget *widget, const char *name, GVariant *parameter)
{
  go_to_selected (LW_MERGED_STACK_VIEW (widget));
}

static void
update (LwMergedStackView *self)
{
  LwLongTableState state = lw_long_table_get_state (self->list);

  state.length = lw_ranks_get_stacks (self->ranks)->len;
  lw_long_table_set_state (self->list, state);
}

GtkWidget *
lw_merged_stack_view_new (LwRanks *ranks, LwSession *session)
{
  static const LwColumn columns[] = {
    { N_ ("Merged Stacks"), 160, TRUE, get_text, NULL, update_text },
    { N_ ("Source"), 150, FALSE, get_source, NULL, update_source },
  };
  LwMergedStackView *self = g_object_new (LW_TYPE_MERGED_STACK_VIEW, NULL);
  LwTable *table = lw_long_table_get_table (self->list);
  g_autoptr (GMenu) menu = g_menu_new ();

  self->ranks = g_object_ref (ranks);
  self->session = g_object_ref (session);
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    lw_table_add_column (table, &columns[i], self);
  g_menu_append (menu, _ ("_Go To"), "stacks.go");
  lw_long_table_add_copy_items (menu);
  lw_table_set_menu (table, G_MENU_MODEL (menu));

  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (go_to_selected), self);
  g_signal_connect_object (ranks, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

static void
lw_merged_stack_view_finalize (GObject *object)
{
  LwMergedStackView *self = LW_MERGED_STACK_VIEW (object);

  g_object_unref (self->ranks);
  g_object_unref (self->session);

  G_OBJECT_CLASS (lw_merged_stack_view_parent_class)->finalize (object);
}

static void
lw_merged_stack_view_class_init (LwMergedStackViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_merged_stack_view_finalize;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "stacks.go", NULL, activate_go);
}

static void
lw_merged_stack_view_init (LwMergedStackView *self)
{
  self->list = lw_long_table_new (_ ("Merged Stacks"));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));
}
