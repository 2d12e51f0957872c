#pragma once

#include "core/info/lw-filter.h"
#include "core/info/lw-resident-warps.h"

/* The warps whose lanes the Lanes page lists. The lanes of a full GPU would take seconds to read,
 * so that is the focus warp alone, unless the filter names warps or the focus is on the host. */
typedef struct
{
  GArray *warps;    /* of LwWarp */
  GArray *places;   /* an LwThreadSet for each of their lanes */
  guint n_warps;    /* before the filter */
  gboolean is_wide; /* whether all warps were considered */
  char *notice;     /* if some that might pass were left out */
} LwLaneSearch;

/* @filter may be NULL, and is not touched once the job has been cancelled. The caller frees the
 * result. May wait. */
LwLaneSearch *
lw_lane_search_run (LwInferior *inferior, LwJob *job, LwResidentWarps *resident, LwFilter *filter);
void lw_lane_search_free (LwLaneSearch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwLaneSearch, lw_lane_search_free)
