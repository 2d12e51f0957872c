#pragma once

#include <gtk/gtk.h>

#include "core/warp/lw-access-pattern.h"

/* A row of lanes, wired to a row of the banks, sectors or addresses that they touch. Scripts can
 * locate "access-lane:N" and "access-unit:N".
 *
 * Signals:
 *   lane-clicked (guint lane) */
#define LW_TYPE_ACCESS_DIAGRAM (lw_access_diagram_get_type ())
G_DECLARE_FINAL_TYPE (LwAccessDiagram, lw_access_diagram, LW, ACCESS_DIAGRAM, GtkWidget)

LwAccessDiagram *lw_access_diagram_new (LwAccessPattern *pattern);
void lw_access_diagram_select_lane (LwAccessDiagram *self, int lane);
char *lw_access_diagram_describe_lane (LwAccessDiagram *self, guint lane);
