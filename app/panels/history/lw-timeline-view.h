#pragma once

#include <gtk/gtk.h>

#include "core/history/lw-timeline.h"

/* Draws a Timeline: a column for each stop, and a row for each lane. Scripts can locate
 * "stop:STEPS_BACK:LANE". */
#define LW_TYPE_TIMELINE_VIEW (lw_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (LwTimelineView, lw_timeline_view, LW, TIMELINE_VIEW, GtkWidget)

GtkWidget *lw_timeline_view_new (LwTimeline *timeline);
