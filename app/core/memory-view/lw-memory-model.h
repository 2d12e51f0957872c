#pragma once

#include "core/base/lw-space.h"
#include "core/inferior/lw-model.h"
#include "core/memory-view/lw-byte-history.h"
#include "core/memory-view/lw-cell-format.h"
#include "core/memory/lw-allocations.h"

#define LW_MEMORY_MAX_COLUMNS 256

/* Where the expression of a Memory dock has led. */
typedef struct
{
  LwAddress address; /* its space is LW_SPACE_NONE if nowhere */
  LwFocus thread;    /* that it is read in */
  gboolean is_other_lane;
  gboolean has_data_start;      /* the address is in the unused start of shared or local memory */
  guint64 data_start;           /* and the program's data begins here; 0 if it has none */
  LwAllocationPlace allocation; /* that the address is in; its size is 0 if that is not known */
  guint serial;                 /* differs when the view should go back to the address */
} LwMemoryAnchor;

/* How memory is cut into rows, and which of them are on screen. Row numbers may be negative. */
typedef struct
{
  const LwCellFormat *format;
  gboolean hexadecimal;
  guint n_columns;
  guint64 origin;    /* the address of row 0 */
  guint serial;      /* differs when the rows are numbered again */
  gint64 first, end; /* the rows that there are */
  gint64 top;
  guint n_shown;
} LwMemoryRows;

/* The bytes around an address, in rows. It reads only those on screen: 16 rows of 32 bytes, until a
 * widget reports its size.
 *
 * Properties:
 *   expression   read-only; notified whenever it is set
 *   columns      0 for as many as fit
 *   text         whether each row ends in its bytes as ASCII
 *   automatic    without it the address is pinned, and so is its space */
#define LW_TYPE_MEMORY_MODEL (lw_memory_model_get_type ())
G_DECLARE_FINAL_TYPE (LwMemoryModel, lw_memory_model, LW, MEMORY_MODEL, LwModel)

/* lw-memory-model.c */
/* As if typed: a format that the user has chosen stays. @thread is NULL for the focus. */
void
lw_memory_model_set_expression (LwMemoryModel *self, const char *expression, const LwFocus *thread);
const char *lw_memory_model_get_expression (LwMemoryModel *self);
void lw_memory_model_reevaluate (LwMemoryModel *self);
/* NULL goes back to the format of what the expression points at. */
void lw_memory_model_choose_format (LwMemoryModel *self, const LwCellFormat *format);
/* NULL while there is nothing to show. */
const LwMemoryAnchor *lw_memory_model_get_anchor (LwMemoryModel *self);

/* lw-memory-rows.c */
const LwMemoryRows *lw_memory_model_get_rows (LwMemoryModel *self);
/* For the widget to report what it has room for. Not to be called from within "changed". */
void lw_memory_model_set_viewport (LwMemoryModel *self, gint64 top, guint n_rows, guint n_columns);
void lw_memory_model_scroll (LwMemoryModel *self, gint64 pages);
/* To the anchor's data_start. */
void lw_memory_model_go_to_data (LwMemoryModel *self);
gboolean lw_memory_model_shows_text (LwMemoryModel *self);
char *lw_memory_model_dup_address (LwMemoryModel *self, gint64 row);
/* NULL while it is pending. */
char *lw_memory_model_dup_cell (LwMemoryModel *self, gint64 row, guint column, LwBytesState *state);
/* Whether some of the cell lies past the end of the allocation. */
gboolean lw_memory_model_is_beyond (LwMemoryModel *self, gint64 row, guint column);
/* NULL unless text is shown. */
char *lw_memory_model_dup_text (LwMemoryModel *self, gint64 row);

/* lw-memory-text.c. Each is NULL if there is nothing to say. */
char *lw_memory_model_dup_caption (LwMemoryModel *self);
char *lw_memory_model_dup_hint (LwMemoryModel *self);
