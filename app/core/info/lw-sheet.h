#pragma once

#include "core/info/lw-info-page.h"

/* The rows of one page of CUDA Info, with all that they borrow from. */
typedef struct
{
  LwInfoPage page;
  LwView *view;
  LwCensus *census;
  GArray *rows;             /* of LwInfoRow, in the order of their keys */
  GPtrArray *shown;         /* those that pass the filter, as sorted */
  guint total;              /* may count rows that the filter saved from being read */
  gboolean has_other_warps; /* on the Lanes page, than the focus warp */
} LwSheet;

/* The column is -1 for the order of the keys. */
typedef struct
{
  int column;
  gboolean descending;
} LwSheetOrder;

/* lw-sheet.c */
LwSheet *lw_sheet_new (LwInfoPage page, LwView *view, LwCensus *census);
void lw_sheet_free (LwSheet *self);
void lw_sheet_arrange (LwSheet *self, LwFilter *filter, LwSheetOrder order);
int lw_sheet_find (const LwSheet *self, const LwInfoKey *key);
gboolean lw_sheet_needs_column (const LwSheet *self, const LwInfoColumn *column);
char *lw_sheet_build_link (const LwSheet *self, const LwInfoRow *row);

/* lw-sheet-rows.c */
void lw_sheet_add_devices (LwSheet *self, const GArray *contexts);
void lw_sheet_add_contexts (LwSheet *self, const GArray *contexts);
void lw_sheet_add_grids (LwSheet *self);
void lw_sheet_add_blocks (LwSheet *self, LwSession *session);
void lw_sheet_add_warps (LwSheet *self, LwSession *session);
void
lw_sheet_add_lanes (LwSheet *self, LwSession *session, const GArray *warps, const GArray *places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSheet, lw_sheet_free)
