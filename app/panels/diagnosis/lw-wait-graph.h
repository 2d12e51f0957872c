#pragma once

#include <gtk/gtk.h>

#include "core/hangs/lw-hang.h"

/* One pattern of a hang: its groups of threads, what they wait on, and arrows between them. Each is
 * a link. */
#define LW_TYPE_WAIT_GRAPH (lw_wait_graph_get_type ())
G_DECLARE_FINAL_TYPE (LwWaitGraph, lw_wait_graph, LW, WAIT_GRAPH, GtkGrid)

GtkWidget *lw_wait_graph_new (LwInferior *inferior, LwHang *hang, const LwBlockPattern *pattern);
