#pragma once

#include "panels/history/lw-timeline-view.h"

#define LW_TIMELINE_MARGIN 26.0F  /* for the lanes' numbers */
#define LW_TIMELINE_HEADING 28.0F /* for the line, and the sign of a split */
#define LW_TIMELINE_STEP 26.0F

struct _LwTimelineView
{
  GtkWidget parent_instance;

  LwTimeline *timeline;
  GtkAdjustment *adjustment; /* in stops, from the oldest */
  GtkWidget *scrollbar;
  guint followed; /* the stop that was last brought into sight */
  int width;
};

/* lw-timeline-paint.c */
graphene_rect_t lw_timeline_view_get_box (LwTimelineView *self, guint steps_back, guint lane);
/* A point in the heading gives the focus lane. */
gboolean
lw_timeline_view_pick (LwTimelineView *self, double x, double y, guint *steps_back, guint *lane);
void lw_timeline_view_paint (LwTimelineView *self, GtkSnapshot *snapshot);
