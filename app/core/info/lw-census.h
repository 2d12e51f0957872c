#pragma once

#include "core/session/lw-session.h"

/* The resident warps of one stop. It is read a few SMs at a time, so that a step never queues
 * behind it, and a job that is cancelled by a change of focus leaves the rest to the next. */
typedef struct
{
  guint epoch;    /* the session's */
  GArray *slots;  /* of LwWarpSlot, in no order */
  GArray *places; /* an LwThreadSet for the active lanes of each */
  char *error;    /* why an SM is left out */

  /*< private >*/
  GArray *unread;
  LwLocator *locator;
  LwCallers callers;
  guint warps_per_sm;
} LwCensus;

typedef void (*LwCensusFunc) (gpointer data);

LwCensus *lw_census_new (const LwView *view, guint epoch);
LwCensus *lw_census_ref (LwCensus *self);
void lw_census_unref (LwCensus *self);
gboolean lw_census_is_complete (const LwCensus *self);
void lw_census_prefer (LwCensus *self, int device, int sm);
void lw_census_read_first (LwCensus *self, LwJob *job, guint min_sms);
void lw_census_read_rest (LwCensus *self, LwJob *job, LwCensusFunc progress, gpointer data);
void lw_census_read_lanes (LwCensus *self, LwJob *job, GArray *warps, GArray *places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwCensus, lw_census_unref)
