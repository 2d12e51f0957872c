#pragma once

#include "core/info/lw-info-page.h"

/* The rows of one page of CUDA Info, with all that they borrow from. */
typedef struct
{
  LwInfoPage page;
  LwView *view;
  LwResidentWarps *resident;
  GArray *rows;             /* of LwInfoRow, in the order of their keys */
  GPtrArray *shown;         /* those that pass the filter, as sorted */
  guint total;              /* may count rows that the filter saved from being read */
  gboolean has_other_warps; /* on the Lanes page, than the focus warp */
} LwPageTable;

/* The column is -1 for the order of the keys. */
typedef struct
{
  int column;
  gboolean descending;
} LwPageTableOrder;

/* lw-sheet.c */
LwPageTable *lw_page_table_new (LwInfoPage page, LwView *view, LwResidentWarps *resident);
void lw_page_table_free (LwPageTable *self);
void lw_page_table_arrange (LwPageTable *self, LwFilter *filter, LwPageTableOrder order);
int lw_page_table_find (const LwPageTable *self, const LwInfoKey *key);
gboolean lw_page_table_needs_column (const LwPageTable *self, const LwInfoColumn *column);
char *lw_page_table_build_link (const LwPageTable *self, const LwInfoRow *row);

/* lw-sheet-rows.c */
void lw_page_table_add_devices (LwPageTable *self, const GArray *contexts);
void lw_page_table_add_contexts (LwPageTable *self, const GArray *contexts);
void lw_page_table_add_grids (LwPageTable *self);
void lw_page_table_add_blocks (LwPageTable *self, LwInferior *inferior);
void lw_page_table_add_warps (LwPageTable *self, LwInferior *inferior);
void lw_page_table_add_lanes (LwPageTable *self,
                              LwInferior *inferior,
                              const GArray *warps,
                              const GArray *places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwPageTable, lw_page_table_free)
