#pragma once

#include "core/memory-view/lw-memory-model.h"
#include "core/memory-view/lw-memory-source.h"

struct _LwMemoryModel
{
  LwModel parent_instance;

  LwMemorySource source;
  gboolean is_automatic;
  const LwCellFormat *chosen_format; /* NULL for that of what the expression points at */
  const LwCellFormat *element_format;
  guint chosen_columns; /* 0 for as many as fit */
  gboolean shows_text;
  gboolean hexadecimal; /* the setting, as of the last reading */

  LwMemoryAnchor anchor; /* kept while the program runs, for the sake of the scroll position */
  gboolean is_shown;
  gboolean is_asked; /* the user wants the expression evaluated, pinned or not */
  gboolean is_stale; /* the program or the focus has moved */
  guint stop_id;

  LwMemoryRows rows;
  guint fitting_size; /* of a row, in bytes */
  LwByteHistory *history;
};

/* lw-memory-rows.c */
const LwCellFormat *lw_memory_model_pick_format (LwMemoryModel *self, const LwCellFormat *element);
guint lw_memory_model_get_page_size (LwMemoryModel *self, const LwCellFormat *format);
guint64 lw_memory_model_get_top (LwMemoryModel *self);
void lw_memory_model_lay_out (LwMemoryModel *self, guint64 origin);
/* Keeps the top address if the format or the columns have changed. TRUE if they have. */
gboolean lw_memory_model_reflow (LwMemoryModel *self);
/* Reads what has come on screen, and emits "changed". */

/* A reading that is under way is for other rows, and starts again. */
void lw_memory_model_update_rows (LwMemoryModel *self);

/* lw-memory-json.c */
void lw_memory_model_describe (LwModel *model, JsonBuilder *builder);
void lw_memory_model_save (LwModel *model, JsonObject *state);
void lw_memory_model_load (LwModel *model, JsonObject *state);
