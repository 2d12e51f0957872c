#include "panels/info/lw-lanes-cell.h"

#include <glib/gi18n.h>
#include <string.h>

#include "panels/base/lw-lane-strip.h"
#include "panels/base/lw-widget.h"

struct _LwLanesCell
{
  GtkWidget parent_instance;

  LwLaneLook looks[LW_WARP_SIZE];
  guint n_lanes;
};

static const char *const names[] = {
  [LW_LANE_LOOK_ABSENT] = N_ ("No thread"),   [LW_LANE_LOOK_ACTIVE] = N_ ("Active"),
  [LW_LANE_LOOK_DIVERGED] = N_ ("Diverged"),  [LW_LANE_LOOK_RECONVERGING] = N_ ("Reconverging"),
  [LW_LANE_LOOK_BARRIER] = N_ ("At Barrier"), [LW_LANE_LOOK_FOCUS] = N_ ("Focus"),
  [LW_LANE_LOOK_FAULT] = N_ ("Faulted"),
};

G_DEFINE_FINAL_TYPE (LwLanesCell, lw_lanes_cell, GTK_TYPE_WIDGET)

void
lw_lanes_cell_set_row (LwLanesCell *self, const LwInfoRow *row)
{
  LwLaneLook looks[LW_WARP_SIZE] = { 0 };
  guint n_lanes = row != NULL ? LW_WARP_SIZE : 0;
  LwCellBuffer buffer;

  for (guint lane = 0; lane < n_lanes; lane++)
    looks[lane] = lw_info_row_get_look (row, lane);
  if (n_lanes == self->n_lanes && memcmp (looks, self->looks, sizeof looks) == 0)
    return;

  memcpy (self->looks, looks, sizeof looks);
  self->n_lanes = n_lanes;
  lw_widget_set_label (self, row != NULL ? lw_info_row_format (row, LW_FIELD_LANES, &buffer) : "");
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

GtkWidget *
lw_lanes_legend_new (void)
{
  static const LwLaneLook order[] = {
    LW_LANE_LOOK_FOCUS,   LW_LANE_LOOK_ACTIVE, LW_LANE_LOOK_DIVERGED, LW_LANE_LOOK_RECONVERGING,
    LW_LANE_LOOK_BARRIER, LW_LANE_LOOK_FAULT,  LW_LANE_LOOK_ABSENT,
  };
  GtkWidget *legend = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_widget_add_css_class (legend, "legend");
  for (guint i = 0; i < G_N_ELEMENTS (order); i++)
    {
      LwLanesCell *cell = g_object_new (LW_TYPE_LANES_CELL, "width-request", 10, NULL);

      cell->looks[cell->n_lanes++] = order[i];
      lw_widget_set_label (cell, _ (names[order[i]]));
      gtk_box_append (GTK_BOX (legend), GTK_WIDGET (cell));
      gtk_box_append (GTK_BOX (legend), g_object_new (GTK_TYPE_LABEL, "label", _ (names[order[i]]),
                                                      "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    }
  return legend;
}

static void
lw_lanes_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  LwLanesCell *self = LW_LANES_CELL (widget);
  int top = (gtk_widget_get_height (widget) - LW_LANE_STRIP_HEIGHT) / 2;

  for (guint lane = 0; lane < self->n_lanes; lane++)
    lw_lane_strip_draw_cell (snapshot, lw_lane_strip_get_cell_x (lane), (float) top,
                             self->looks[lane]);
}

static gboolean
lw_lanes_cell_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  LwLanesCell *self = LW_LANES_CELL (widget);
  int lane = lw_lane_strip_get_lane_at (x);
  g_autofree char *text = NULL;

  if (lane < 0 || self->n_lanes < LW_WARP_SIZE)
    return FALSE;
  text = g_strdup_printf (_ ("Lane %d: %s"), lane, _ (names[self->looks[lane]]));
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
lw_lanes_cell_class_init (LwLanesCellClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = lw_lanes_cell_snapshot;
  GTK_WIDGET_CLASS (klass)->query_tooltip = lw_lanes_cell_query_tooltip;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
lw_lanes_cell_init (LwLanesCell *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
