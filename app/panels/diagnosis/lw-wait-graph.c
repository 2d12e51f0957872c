#include "panels/diagnosis/lw-wait-graph.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/inferior/lw-inferior-focus.h"
#include "panels/base/lw-painter.h"
#include "panels/base/lw-widget.h"

#define MAX_GROUPS 16
#define ARROW_SPACE 44
#define ARROW_HEAD 6
#define MAX_NODE_CHARS 60

struct _LwWaitGraph
{
  GtkGrid parent_instance;

  LwInferior *inferior;
  LwHang *hang;
  const LwBlockPattern *pattern;
  GHashTable *nodes; /* the button of each group and each barrier */
};

G_DEFINE_FINAL_TYPE (LwWaitGraph, lw_wait_graph, GTK_TYPE_GRID)

static const LwThreadGroup *
get_group (LwWaitGraph *self, guint index)
{
  return &g_array_index (self->pattern->groups, LwThreadGroup, index);
}

static guint
count_groups (LwWaitGraph *self)
{
  return MIN (self->pattern->groups->len, MAX_GROUPS);
}

static void
show_group (LwWaitGraph *self, const LwThreadGroup *group)
{
  lw_inferior_set_focus_on_line (self->inferior, &group->first, group->file, group->line);
}

static void
show_barrier (LwWaitGraph *self, const LwBarrier *barrier)
{
  g_autofree char *pointer =
      g_strdup_printf ("(%s unsigned *) 0x%" G_GINT64_MODIFIER "x",
                       barrier->address.space == LW_SPACE_SHARED ? "__shared__" : "__device__",
                       barrier->address.offset);
  guint index = 0;

  while (index < count_groups (self) && get_group (self, index)->barrier != barrier)
    index++;
  if (barrier->address.space != LW_SPACE_NONE)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.show-in-memory", "s", pointer);
  if (index < count_groups (self))
    show_group (self, get_group (self, index));
  else
    lw_inferior_set_focus (self->inferior, &barrier->first);
}

static void
on_clicked (LwWaitGraph *self, GtkWidget *button)
{
  gconstpointer subject = g_object_get_data (G_OBJECT (button), "subject");

  if (gtk_widget_has_css_class (button, "barrier"))
    show_barrier (self, subject);
  else
    show_group (self, subject);
}

static void
add_label (GtkWidget *box, const char *text, const char *css_class)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "xalign",
                    0.0, "max-width-chars", MAX_NODE_CHARS, NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (GTK_BOX (box), label);
}

/* Returns the box for its further lines. */
static GtkWidget *
add_node (LwWaitGraph *self, gconstpointer subject, const char *name, int column, int row)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", box, "valign", GTK_ALIGN_CENTER, NULL);

  add_label (box, name, "lead");
  gtk_widget_add_css_class (button, column == 0 ? "threads" : "barrier");
  gtk_widget_set_cursor_from_name (button, "pointer");
  g_object_set_data (G_OBJECT (button), "subject", (gpointer) subject);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_clicked), self);
  g_hash_table_insert (self->nodes, (gpointer) subject, button);
  gtk_grid_attach (GTK_GRID (self), button, column, row, 1, 1);
  return box;
}

static gboolean
is_in_one_file (LwWaitGraph *self)
{
  for (guint i = 0; i < count_groups (self); i++)
    if (get_group (self, i)->file == NULL || get_group (self, i)->file != get_group (self, 0)->file)
      return FALSE;
  return count_groups (self) > 0;
}

/* The waits of a pipeline are mostly in one header, whose name would fill each box. */
static void
add_file (LwWaitGraph *self)
{
  g_autofree char *name = g_filename_display_basename (get_group (self, 0)->file);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  add_label (box, name, "dim");
  gtk_grid_attach (GTK_GRID (self), box, 0, -1, 2, 1);
}

static void
add_group (LwWaitGraph *self, const LwThreadGroup *group, int row)
{
  g_autofree char *members = lw_thread_group_dup_members (group);
  g_autofree char *place = NULL;
  LwThreadGroup shown = *group;
  g_autofree char *text = lw_thread_group_describe (group);
  GtkWidget *box = add_node (self, group, members, 0, row);

  shown.names_file &= !is_in_one_file (self);
  place = lw_thread_group_dup_place (&shown);
  add_label (box, place, "dim");
  lw_widget_set_label (gtk_widget_get_parent (box), text);
  lw_widget_set_tooltip (gtk_widget_get_parent (box), text);
}

static void
add_barrier (LwWaitGraph *self, const LwBarrier *barrier, int row)
{
  g_autofree char *name = lw_barrier_dup_name (barrier);
  g_autofree char *missing = lw_barrier_describe_missing (barrier);
  g_autofree char *state = missing != NULL ? g_strdup_printf (_ ("waits for %s"), missing)
                                           : lw_barrier_describe_value (barrier);
  g_autofree char *exited = lw_barrier_describe_exited (barrier);
  GtkWidget *box = add_node (self, barrier, name, 1, row);

  if (state != NULL)
    add_label (box, state, "dim");
  if (!barrier->is_certain)
    add_label (box, _ ("may have just opened"), "dim");
  if (exited != NULL)
    add_label (box, exited, "at-fault");
  lw_widget_set_label (gtk_widget_get_parent (box), name);
  lw_widget_set_tooltip (gtk_widget_get_parent (box), state);
}

GtkWidget *
lw_wait_graph_new (LwInferior *inferior, LwHang *hang, const LwBlockPattern *pattern)
{
  LwWaitGraph *self = g_object_new (LW_TYPE_WAIT_GRAPH, "column-spacing", ARROW_SPACE,
                                    "row-spacing", 4, "halign", GTK_ALIGN_START, NULL);

  self->inferior = g_object_ref (inferior);
  self->hang = lw_hang_ref (hang);
  self->pattern = pattern;

  if (is_in_one_file (self) && get_group (self, 0)->names_file)
    add_file (self);

  /* A barrier stands beside the first group that waits on it, or else that it waits for. */
  for (guint i = 0; i < count_groups (self); i++)
    {
      const LwBarrier *barrier = get_group (self, i)->barrier;

      add_group (self, get_group (self, i), (int) i);
      if (barrier != NULL && !g_hash_table_contains (self->nodes, barrier))
        add_barrier (self, barrier, (int) i);
    }
  for (guint i = 0; i < count_groups (self); i++)
    {
      const LwBarrier *barrier = get_group (self, i)->awaited_by;

      if (barrier != NULL && !g_hash_table_contains (self->nodes, barrier))
        add_barrier (self, barrier,
                     (int) (gtk_grid_get_child_at (GTK_GRID (self), 1, (int) i) == NULL
                                ? i
                                : count_groups (self) + i));
    }
  return GTK_WIDGET (self);
}

/* The middle of the side that faces the other column. */
static graphene_point_t
find_port (LwWaitGraph *self, gconstpointer subject, float shift)
{
  GtkWidget *node = g_hash_table_lookup (self->nodes, subject);
  graphene_rect_t box;

  if (!gtk_widget_compute_bounds (node, GTK_WIDGET (self), &box))
    return GRAPHENE_POINT_INIT (0, 0);
  return GRAPHENE_POINT_INIT (box.origin.x +
                                  (gtk_widget_has_css_class (node, "threads") ? box.size.width : 0),
                              roundf (box.origin.y + box.size.height / 2 + shift) + 0.5F);
}

static void
draw_arrow (cairo_t *cr, graphene_point_t from, graphene_point_t to)
{
  double head = to.x > from.x ? ARROW_HEAD : -ARROW_HEAD;
  double middle = (from.x + to.x - head) / 2;

  cairo_move_to (cr, from.x, from.y);
  cairo_curve_to (cr, middle, from.y, middle, to.y, to.x - head, to.y);
  cairo_stroke (cr);
  cairo_move_to (cr, to.x, to.y);
  cairo_line_to (cr, to.x - head, to.y - head / 2);
  cairo_line_to (cr, to.x - head, to.y + head / 2);
  cairo_fill (cr);
}

/* Each arrow points at what is waited for. Those from a barrier are dashed. */
static void
lw_wait_graph_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  static const double dashes[] = { 3, 2 };
  LwWaitGraph *self = LW_WAIT_GRAPH (widget);
  g_auto (LwPainter) painter = { 0 };
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, 0, (float) gtk_widget_get_width (widget),
                                     (float) gtk_widget_get_height (widget)));

  lw_painter_init (&painter, widget, snapshot);
  cairo_set_line_width (cr, 1);
  for (guint i = 0; i < count_groups (self); i++)
    {
      const LwThreadGroup *group = get_group (self, i);

      gdk_cairo_set_source_rgba (cr, &painter.colors.text);
      cairo_set_dash (cr, NULL, 0, 0);
      if (group->barrier != NULL)
        draw_arrow (cr, find_port (self, group, 0), find_port (self, group->barrier, 0));

      gdk_cairo_set_source_rgba (cr, &painter.colors.fault);
      cairo_set_dash (cr, dashes, G_N_ELEMENTS (dashes), 0);
      if (group->awaited_by != NULL)
        draw_arrow (cr, find_port (self, group->awaited_by, 1.5F * ARROW_HEAD),
                    find_port (self, group, -1.5F * ARROW_HEAD));
    }
  cairo_destroy (cr);

  GTK_WIDGET_CLASS (lw_wait_graph_parent_class)->snapshot (widget, snapshot);
}

static void
lw_wait_graph_finalize (GObject *object)
{
  LwWaitGraph *self = LW_WAIT_GRAPH (object);

  g_hash_table_unref (self->nodes);
  lw_hang_unref (self->hang);
  g_object_unref (self->inferior);

  G_OBJECT_CLASS (lw_wait_graph_parent_class)->finalize (object);
}

static void
lw_wait_graph_class_init (LwWaitGraphClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_wait_graph_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = lw_wait_graph_snapshot;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "waitgraph");
}

static void
lw_wait_graph_init (LwWaitGraph *self)
{
  self->nodes = g_hash_table_new (NULL, NULL);
}
