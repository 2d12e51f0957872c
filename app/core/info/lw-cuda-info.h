#pragma once

#include "core/inferior/lw-model.h"
#include "core/info/lw-bookmarks.h"
#include "core/info/lw-page-table.h"

/* What the user has asked of a page. */
typedef struct
{
  char *text;       /* of the filter, as typed */
  LwFilter *filter; /* the last good one; NULL before any */
  char *error;      /* what is wrong with the text, or NULL */
  LwFilterSpan mistake;
  LwPageTableOrder order;
} LwInfoQuery;

/* The model of CUDA Info: one page of what is on the GPU, filtered and sorted.
 *
 * Signals:
 *   rearranged    the page table, the page or its query has changed; also follows "changed" */
#define LW_TYPE_CUDA_INFO (lw_cuda_info_get_type ())
G_DECLARE_FINAL_TYPE (LwCudaInfo, lw_cuda_info, LW, CUDA_INFO, LwModel)

/* Of the present page; NULL if there is none yet. It lasts until "rearranged". */
const LwPageTable *lw_cuda_info_get_page_table (LwCudaInfo *self);
LwInfoPage lw_cuda_info_get_page (LwCudaInfo *self);
void lw_cuda_info_set_page (LwCudaInfo *self, LwInfoPage page);
const LwInfoQuery *lw_cuda_info_get_query (LwCudaInfo *self, LwInfoPage page);
/* Text that is not a valid filter is kept with its error, and the last good filter stays in
 * force. */
void lw_cuda_info_set_filter (LwCudaInfo *self, LwInfoPage page, const char *text);
void lw_cuda_info_go_to (LwCudaInfo *self, LwInfoPage page, const char *filter);
void lw_cuda_info_set_order (LwCudaInfo *self, LwInfoPage page, LwPageTableOrder order);
/* Of LwBookmark. */
GArray *lw_cuda_info_get_bookmarks (LwCudaInfo *self);
/* As the user has chosen; else whether the column has something to say. */
gboolean lw_cuda_info_shows_column (LwCudaInfo *self, LwInfoPage page, guint column);
void
lw_cuda_info_choose_column (LwCudaInfo *self, LwInfoPage page, guint column, gboolean is_shown);
/* Which of the shown rows the user can see. */
void lw_cuda_info_set_on_screen (LwCudaInfo *self, guint first, guint count);

/* lw-cuda-info-rows.c: what can be done with a row of the page table. */
gboolean lw_cuda_info_can_focus (LwCudaInfo *self, const LwInfoRow *row);
/* Goes to @lane of a warp; for -1, to its first faulting lane, else to the lane that has the focus
 * now. In anything larger it goes to the first warp, unless the focus is there already. */
void lw_cuda_info_focus (LwCudaInfo *self, const LwInfoRow *row, int lane);
/* Whether the user may freeze the row's warp, or thaw it. */
gboolean lw_cuda_info_can_freeze (LwCudaInfo *self, const LwInfoRow *row, gboolean is_frozen);
void lw_cuda_info_freeze (LwCudaInfo *self, const LwInfoRow *row, gboolean is_frozen);
/* Turns to another @page, filtered to what belongs to @row. */
void lw_cuda_info_follow (LwCudaInfo *self, const LwInfoRow *row, LwInfoPage page);
/* @source must have a file. */
void lw_cuda_info_show_source (LwCudaInfo *self, const LwSourceLine *source);
/* For Memory and Array, if the row is a live allocation; else NULL. */
char *lw_cuda_info_dup_expression (LwCudaInfo *self, const LwInfoRow *row);
