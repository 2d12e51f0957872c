#include "panels/ranks/lw-rank-table.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "panels/base/lw-long-table.h"
#include "panels/base/lw-widget.h"

/* A larger group hides its members, until the user asks for them. */
#define MAX_EXPANDED 8
#define SIGN_WIDTH 14
#define PROCESS_WIDTH 100

typedef struct
{
  const LwRankGroup *group;
  LwRank *member; /* NULL in the row of the group itself */
} Row;

struct _LwRankTable
{
  AdwBin parent_instance;

  LwRanks *ranks;
  LwLongTable *list;
  GtkColumnViewColumn *process_column;
  GArray *rows;
  GHashTable *expanded; /* what the user has made of a group, by the name of its first rank */
  int selected;
};

G_DEFINE_FINAL_TYPE (LwRankTable, lw_rank_table, ADW_TYPE_BIN)

/* NULL past the end, where the table may still have rows while it is being shortened. */
static const Row *
get_row_at (LwRankTable *self, guint position)
{
  return position < self->rows->len ? &g_array_index (self->rows, Row, position) : NULL;
}

static const Row *
get_row (LwRankTable *self, gpointer proxy)
{
  return get_row_at (self, lw_long_table_get_position (self->list, proxy));
}

/* NULL for a group of several. */
static LwRank *
get_rank (const Row *row)
{
  if (row == NULL)
    return NULL;
  return row->group->ranks->len == 1 ? lw_rank_group_get_first (row->group) : row->member;
}

static gboolean
is_expanded (LwRankTable *self, const LwRankGroup *group)
{
  g_autofree char *name = lw_rank_dup_name (lw_rank_group_get_first (group));
  gpointer choice;

  if (group->ranks->len == 1)
    return FALSE;
  if (g_hash_table_lookup_extended (self->expanded, name, NULL, &choice))
    return choice != NULL;
  return group->ranks->len <= MAX_EXPANDED && !lw_rank_group_get_first (group)->is_set_aside;
}

static gboolean
stands_for_current (LwRankTable *self, const Row *row)
{
  const LwRank *current = lw_ranks_get_current (self->ranks);

  if (row == NULL || row->member != NULL)
    return row != NULL && row->member == current;
  return !is_expanded (self, row->group) && g_ptr_array_find (row->group->ranks, current, NULL);
}

/* A dump alone tells neither its host nor its process. */
static gboolean
knows_processes (LwRankTable *self)
{
  const GPtrArray *ranks = lw_ranks_get_all (self->ranks);

  for (guint i = 0; i < ranks->len; i++)
    if (lw_rank_at (ranks, i)->host != NULL || lw_rank_at (ranks, i)->pid != 0)
      return TRUE;
  return FALSE;
}

/* GTK 4.8 keeps the room of a hidden column that has a fixed width. */
static void
show_processes (LwRankTable *self, gboolean are_shown)
{
  if (are_shown != gtk_column_view_column_get_visible (self->process_column))
    g_object_set (self->process_column, "visible", are_shown, "fixed-width",
                  are_shown ? PROCESS_WIDTH : 0, NULL);
}

static void
update (LwRankTable *self)
{
  const GPtrArray *groups = lw_ranks_get_groups (self->ranks);
  LwLongTableState state = lw_long_table_get_state (self->list);

  g_array_set_size (self->rows, 0);
  for (guint i = 0; i < groups->len; i++)
    {
      const LwRankGroup *group = lw_rank_group_at (groups, i);
      guint n_members = is_expanded (self, group) ? group->ranks->len : 0;

      g_array_append_vals (self->rows, &(Row){ group }, 1);
      for (guint j = 0; j < n_members; j++)
        g_array_append_vals (self->rows, &(Row){ group, lw_rank_at (group->ranks, j) }, 1);
    }

  show_processes (self, knows_processes (self));
  state.length = self->rows->len;
  state.selected = -1;
  for (guint i = 0; i < self->rows->len; i++)
    if (stands_for_current (self, get_row_at (self, i)))
      state.selected = (int) i;
  self->selected = state.selected;
  lw_long_table_set_state (self->list, state);
}

static void
toggle (LwRankTable *self, const Row *row)
{
  if (row == NULL || get_rank (row) != NULL)
    return;
  g_hash_table_insert (self->expanded, lw_rank_dup_name (lw_rank_group_get_first (row->group)),
                       GINT_TO_POINTER (!is_expanded (self, row->group)));
  update (self);
}

/* A group stands for its first rank, unless one of the others is current. */
static void
on_moved (LwRankTable *self)
{
  int selected = lw_long_table_get_state (self->list).selected;
  const Row *row = get_row_at (self, (guint) selected);
  const LwRank *current = lw_ranks_get_current (self->ranks);

  if (selected == self->selected)
    return;
  self->selected = selected;
  if (row == NULL)
    return;
  if (row->member != NULL ? row->member != current
                          : !g_ptr_array_find (row->group->ranks, current, NULL))
    lw_ranks_choose (self->ranks,
                     row->member != NULL ? row->member : lw_rank_group_get_first (row->group));
}

static void
on_activate (LwRankTable *self)
{
  const Row *row = get_row_at (self, (guint) lw_long_table_get_state (self->list).selected);

  if (get_rank (row) != NULL)
    lw_ranks_choose (self->ranks, get_rank (row));
  else
    toggle (self, row);
}

static char *
get_marker (gpointer proxy, gpointer self)
{
  return g_strdup (stands_for_current (self, get_row (self, proxy)) ? "▶" : "");
}

static char *
get_names (gpointer proxy, gpointer self)
{
  const Row *row = get_row (self, proxy);

  if (row == NULL)
    return NULL;
  return row->member != NULL ? lw_rank_dup_name (row->member)
                             : lw_rank_array_describe (row->group->ranks);
}

static char *
get_place (gpointer proxy, gpointer self)
{
  const Row *row = get_row (self, proxy);

  return row != NULL && row->member == NULL
             ? lw_rank_describe (lw_rank_group_get_first (row->group))
             : NULL;
}

static char *
get_process (gpointer proxy, gpointer self)
{
  const LwRank *rank = get_rank (get_row (self, proxy));
  g_autofree char *host = lw_text_for_display (rank != NULL ? rank->host : NULL);

  return rank != NULL && rank->pid != 0 ? g_strdup_printf ("%s %d", host, rank->pid)
                                        : g_steal_pointer (&host);
}

static void
on_sign_pressed (GtkGesture *gesture, int n_press, double x, double y, LwRankTable *self)
{
  gpointer proxy =
      lw_table_cell_get_row (gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (gesture)));
  const Row *row = proxy != NULL ? get_row (self, proxy) : NULL;

  if (row == NULL || get_rank (row) != NULL)
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  toggle (self, row);
}

static GtkWidget *
create_names (gpointer self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *sign = g_object_new (GTK_TYPE_INSCRIPTION, "min-chars", 0, "nat-chars", 0,
                                  "width-request", SIGN_WIDTH, NULL);
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect (click, "pressed", G_CALLBACK (on_sign_pressed), self);
  gtk_widget_add_controller (sign, GTK_EVENT_CONTROLLER (click));
  gtk_box_append (GTK_BOX (box), sign);
  gtk_box_append (GTK_BOX (box), lw_cell_new ());
  return box;
}

static void
mark_cell (GtkWidget *cell, const Row *row, const char *tooltip)
{
  gboolean is_group = row != NULL && row->member == NULL;

  lw_widget_toggle_class (cell, "rank-heading", is_group && row->group->is_odd);
  lw_widget_toggle_class (cell, "dim",
                          row != NULL && lw_rank_group_get_first (row->group)->is_set_aside);
  lw_widget_set_tooltip (cell, tooltip);
}

static const char *
get_sign (LwRankTable *self, const Row *row)
{
  if (row == NULL || get_rank (row) != NULL)
    return "";
  return is_expanded (self, row->group) ? "▾" : "▸";
}

static void
update_names (GtkWidget *cell, gpointer proxy, gpointer self)
{
  const Row *row = get_row (self, proxy);
  g_autofree char *names = get_names (proxy, self);
  GtkWidget *sign = gtk_widget_get_first_child (cell);

  gtk_widget_set_margin_start (sign, row != NULL && row->member != NULL ? SIGN_WIDTH : 0);
  lw_cell_set_text (sign, get_sign (self, row));
  lw_cell_set_text (gtk_widget_get_last_child (cell), names);
  mark_cell (cell, row, names);
}

static void
update_text (GtkWidget *cell, gpointer proxy, gpointer self)
{
  mark_cell (cell, get_row (self, proxy), gtk_inscription_get_text (GTK_INSCRIPTION (cell)));
}

/* The line matters most. It comes last, unless a description goes on to a kernel or a function. */
static void
update_place (GtkWidget *cell, gpointer proxy, gpointer self)
{
  const Row *row = get_row (self, proxy);
  const LwRank *first = row != NULL ? lw_rank_group_get_first (row->group) : NULL;

  gtk_inscription_set_text_overflow (
      GTK_INSCRIPTION (cell), first != NULL && first->file != NULL && first->description == NULL
                                  ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                  : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  update_text (cell, proxy, self);
}

GtkWidget *
lw_rank_table_new (LwRanks *ranks)
{
  static const LwColumn columns[] = {
    { "", 24, FALSE, get_marker, NULL, lw_cell_update_marker },
    { N_ ("Ranks"), 140, FALSE, get_names, create_names, update_names },
    { N_ ("Place"), 240, TRUE, get_place, NULL, update_place },
    { N_ ("Process"), PROCESS_WIDTH, FALSE, get_process, NULL, update_text },
  };
  LwRankTable *self = g_object_new (LW_TYPE_RANK_TABLE, NULL);
  LwTable *table = lw_long_table_get_table (self->list);
  g_autoptr (GMenu) menu = g_menu_new ();

  self->ranks = g_object_ref (ranks);
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    self->process_column = lw_table_add_column (table, &columns[i], self);
  lw_long_table_add_copy_items (menu);
  lw_table_set_menu (table, G_MENU_MODEL (menu));

  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect_swapped (self->list, "moved", G_CALLBACK (on_moved), self);
  g_signal_connect_object (ranks, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

static void
lw_rank_table_finalize (GObject *object)
{
  LwRankTable *self = LW_RANK_TABLE (object);

  g_array_unref (self->rows);
  g_hash_table_unref (self->expanded);
  g_object_unref (self->ranks);

  G_OBJECT_CLASS (lw_rank_table_parent_class)->finalize (object);
}

static void
lw_rank_table_class_init (LwRankTableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_rank_table_finalize;
}

static void
lw_rank_table_init (LwRankTable *self)
{
  self->list = lw_long_table_new (_ ("Ranks"));
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  self->expanded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));
}
