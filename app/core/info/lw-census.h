#pragma once

#include "core/session/lw-session.h"

/* The source of an instruction. */
typedef struct
{
  guint64 pc;
  char *file; /* as the compiler saw it; NULL without line information */
  int line;
  char *text; /* "lab.cu:29", else the function, else NULL */
} LwPlace;

/* The resident warps of one stop. It is read a few SMs at a time, so that a step never queues
 * behind it, and a job that is cancelled by a change of focus leaves the rest to the next. */
typedef struct
{
  guint epoch;   /* the session's */
  GArray *slots; /* of LwWarpSlot, in no order */
  char *error;   /* why an SM is left out */

  /*< private >*/
  GArray *unread;
  GHashTable *places;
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
void lw_census_read_places (LwCensus *self, LwJob *job, const guint64 *pcs, guint n_pcs);
const LwPlace *lw_census_get_place (const LwCensus *self, guint64 pc);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwCensus, lw_census_unref)
