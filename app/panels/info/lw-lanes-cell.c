#include "panels/info/lw-lanes-cell.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/info/lw-info-row.h"
#include "panels/base/lw-lane-strip.h"
#include "panels/base/lw-widget.h"

struct _LwLanesCell
{
  GtkWidget parent_instance;

  char signs[LW_WARP_SIZE + 1];
};

static const struct
{
  char sign;
  LwLaneLook look;
  const char *name;
} meanings[] = {
  { LW_LANE_SIGN_FOCUS, LW_LANE_LOOK_FOCUS, N_ ("Focus") },
  { LW_LANE_SIGN_ACTIVE, LW_LANE_LOOK_ACTIVE, N_ ("Active") },
  { LW_LANE_SIGN_DIVERGED, LW_LANE_LOOK_DIVERGED, N_ ("Diverged") },
  { LW_LANE_SIGN_FAULT, LW_LANE_LOOK_FAULT, N_ ("Faulted") },
  { LW_LANE_SIGN_ABSENT, LW_LANE_LOOK_ABSENT, N_ ("No thread") },
};

G_DEFINE_FINAL_TYPE (LwLanesCell, lw_lanes_cell, GTK_TYPE_WIDGET)

static guint
find_meaning (char sign)
{
  guint i = 0;

  while (i + 1 < G_N_ELEMENTS (meanings) && meanings[i].sign != sign)
    i++;
  return i;
}

void
lw_lanes_cell_set_signs (LwLanesCell *self, const char *signs)
{
  if (g_str_equal (self->signs, signs))
    return;

  g_strlcpy (self->signs, signs, sizeof self->signs);
  lw_widget_set_label (self, signs);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

GtkWidget *
lw_lanes_legend_new (void)
{
  GtkWidget *legend = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_widget_add_css_class (legend, "legend");
  for (guint i = 0; i < G_N_ELEMENTS (meanings); i++)
    {
      LwLanesCell *cell = g_object_new (LW_TYPE_LANES_CELL, "width-request", 10, NULL);

      lw_lanes_cell_set_signs (cell, (char[]){ meanings[i].sign, '\0' });
      gtk_box_append (GTK_BOX (legend), GTK_WIDGET (cell));
      gtk_box_append (GTK_BOX (legend), g_object_new (GTK_TYPE_LABEL, "label", _ (meanings[i].name),
                                                      "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    }
  return legend;
}

static void
lw_lanes_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  const char *signs = LW_LANES_CELL (widget)->signs;
  int top = (gtk_widget_get_height (widget) - LW_LANE_STRIP_HEIGHT) / 2;

  for (guint lane = 0; signs[lane] != '\0'; lane++)
    lw_lane_strip_draw_cell (snapshot, lw_lane_strip_get_cell_x (lane), (float) top,
                             meanings[find_meaning (signs[lane])].look);
}

static gboolean
lw_lanes_cell_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  const char *signs = LW_LANES_CELL (widget)->signs;
  int lane = lw_lane_strip_get_lane_at (x);
  g_autofree char *text = NULL;

  if (lane < 0 || strlen (signs) < LW_WARP_SIZE)
    return FALSE;
  text = g_strdup_printf (_ ("Lane %d: %s"), lane, _ (meanings[find_meaning (signs[lane])].name));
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
