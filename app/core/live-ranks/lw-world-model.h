#pragma once

#include "core/inferior/lw-model.h"
#include "core/session/lw-world.h"

/* A model that reads something in every rank that is stopped, only while it is held, and once for
 * each view. It shows the readings when all have come, or a slow rank has kept it waiting.
 *
 * Properties:
 *   world */
#define LW_TYPE_WORLD_MODEL (lw_world_model_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwWorldModel, lw_world_model, LW, WORLD_MODEL, LwModel)

struct _LwWorldModelClass
{
  LwModelClass parent_class;

  /* Runs as a job of the rank's. The result is kept unless the job is cancelled. */
  gpointer (*read) (LwWorldModel *self, LwLiveRank *rank, LwJob *job, LwView *view);
  GDestroyNotify free_reading;
  /* It does not wait. */
  void (*show) (LwWorldModel *self);
  /* Optional: whether a change of the world calls for all to be read again. */
  gboolean (*follow) (LwWorldModel *self);
};

LwWorld *lw_world_model_get_world (gpointer self);
/* NULL unless it is of the rank's present view. Borrowed, as is the next. */
gpointer lw_world_model_get_reading (gpointer self, LwLiveRank *rank);
/* Whichever view it is of; NULL if there has been none. */
gpointer lw_world_model_get_last_reading (gpointer self, LwLiveRank *rank);
void lw_world_model_read_again (gpointer self);
