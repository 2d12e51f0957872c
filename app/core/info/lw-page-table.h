#pragma once

#include "core/info/lw-recorded-rows.h"

/* The rows of one page of CUDA Info, with all that they borrow from. */
typedef struct
{
  LwInfoPage page;
  LwView *view;
  LwResidentWarps *resident;
  LwRecordedRows *recorded; /* NULL unless the page is the recorder's */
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

/* lw-page-table.c */
LwPageTable *lw_page_table_new (LwInfoPage page, LwView *view, LwResidentWarps *resident);
void lw_page_table_free (LwPageTable *self);
/* @filter may be NULL. */
void lw_page_table_arrange (LwPageTable *self, LwFilter *filter, LwPageTableOrder order);
/* The position among the shown rows, or -1. */
int lw_page_table_find (const LwPageTable *self, const LwInfoKey *key);
/* Whether to show a column that the user has not chosen. @self may be NULL. */
gboolean lw_page_table_needs_column (const LwPageTable *self, const LwInfoColumn *column);
/* The filter that keeps what belongs to @row on a later page. */
char *lw_page_table_build_link (const LwPageTable *self, const LwInfoRow *row);

/* lw-page-table-rows.c */
void lw_page_table_add_devices (LwPageTable *self, const GArray *contexts);
void lw_page_table_add_contexts (LwPageTable *self, const GArray *contexts);
/* The counts are of what is resident, and stay empty until all of it has been read. */
void lw_page_table_add_grids (LwPageTable *self);
/* Folds the warps of each block into one row. */
void lw_page_table_add_blocks (LwPageTable *self, LwInferior *inferior);
void lw_page_table_add_warps (LwPageTable *self, LwInferior *inferior);
void lw_page_table_add_lanes (LwPageTable *self,
                              LwInferior *inferior,
                              const GArray *warps,
                              const GArray *places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwPageTable, lw_page_table_free)
