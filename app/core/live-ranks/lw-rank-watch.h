#pragma once

#include "core/live-ranks/lw-world-model.h"
#include "core/warp/lw-lane-values.h"

/* Expressions, one a column, in each rank that is debugged. Getters return borrowed data, which
 * lasts until the next "changed". */
#define LW_TYPE_RANK_WATCH (lw_rank_watch_get_type ())
G_DECLARE_FINAL_TYPE (LwRankWatch, lw_rank_watch, LW, RANK_WATCH, LwWorldModel)

typedef struct
{
  guint rank;
  gboolean is_current;
  char *place;       /* the function that its values are of; else why it has none */
  LwLaneCell *cells; /* one for each column; those of a rank without values have only an error */
  gboolean *is_outlier;

  /*< private >*/
  gpointer reading;
} LwRankRow;

guint lw_rank_watch_get_n_columns (LwRankWatch *self);
const char *lw_rank_watch_get_expression (LwRankWatch *self, guint column);
/* NULL if the values have none. */
const char *lw_rank_watch_get_pattern (LwRankWatch *self, guint column);
/* Past the last column, it adds one. Empty text removes the column. */
void lw_rank_watch_set_expression (LwRankWatch *self, guint column, const char *text);
void lw_rank_watch_clear (LwRankWatch *self);
/* NULL past the last. */
const LwRankRow *lw_rank_watch_get_row (LwRankWatch *self, guint index);
