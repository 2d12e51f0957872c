#pragma once

#include "core/array/lw-array-model.h"
#include "core/memory-view/lw-memory-source.h"

struct _LwArrayModel
{
  LwModel parent_instance;

  LwMemorySource source;
  char *shape;
  char *slice;
  gboolean prefers_own_shape;
  const LwCellFormat *chosen_format;
  char *reference_path; /* at most one of these two is set */
  char *reference_expression;
  LwTolerance tolerance;
  char *partition;

  LwArrayLayout layout; /* as far as it was found */
  gboolean is_shown;
  char *reference_problem;
  LwArrayOwners *owners;
  char *partition_problem;

  /* The last reading is kept while the program runs, to see what changes. */
  LwArrayStatistics *statistics;
  LwArrayLayout counted;
  guint stop_id;

  const char *page; /* these two are static */
  const char *series;
  guint selected;
  LwArrayLayout selected_layout; /* of the last array shown */
  const LwCellFormat *selected_format;
};

/* lw-array-selection.c */

/* After a reading, whose "changed" is still to come. */
void lw_array_model_update_selection (LwArrayModel *self);

/* lw-array-json.c */
void lw_array_model_describe (LwModel *model, JsonBuilder *builder);
void lw_array_model_save (LwModel *model, JsonObject *state);
void lw_array_model_load (LwModel *model, JsonObject *state);
