#pragma once

#include "core/base/lw-space.h"
#include "core/inferior/lw-model.h"
#include "core/memory-view/lw-byte-history.h"
#include "core/memory-view/lw-cell-format.h"

/* Where the expression of a Memory dock has led. */
typedef struct
{
  LwAddress address; /* its space is LW_SPACE_NONE if nowhere */
  LwFocus thread;    /* through whose eyes it is seen */
  gboolean is_other_lane;
  gboolean has_data_start; /* the address is in the unused start of shared or local memory */
  guint64 data_start;      /* and the program's data begins here; 0 if it has none */
  guint serial;            /* differs when the view should go back to the address */
} LwMemoryAnchor;

/* The bytes around an address. It reads only the range that is asked for. */
#define LW_TYPE_MEMORY_MODEL (lw_memory_model_get_type ())
G_DECLARE_FINAL_TYPE (LwMemoryModel, lw_memory_model, LW, MEMORY_MODEL, LwModel)

LwMemoryModel *lw_memory_model_new (LwInferior *inferior);
void
lw_memory_model_set_expression (LwMemoryModel *self, const char *expression, const LwFocus *thread);
const char *lw_memory_model_get_expression (LwMemoryModel *self);
void lw_memory_model_reevaluate (LwMemoryModel *self);
void lw_memory_model_set_automatic (LwMemoryModel *self, gboolean is_automatic);
gboolean lw_memory_model_is_automatic (LwMemoryModel *self);
void lw_memory_model_choose_format (LwMemoryModel *self, const LwCellFormat *format);
const LwCellFormat *lw_memory_model_get_chosen_format (LwMemoryModel *self);
const LwCellFormat *lw_memory_model_get_format (LwMemoryModel *self);
const LwMemoryAnchor *lw_memory_model_get_anchor (LwMemoryModel *self);
void lw_memory_model_set_range (LwMemoryModel *self, guint64 offset, guint length);
LwBytesState
lw_memory_model_get_bytes (LwMemoryModel *self, guint64 offset, guint length, guint8 *bytes);
