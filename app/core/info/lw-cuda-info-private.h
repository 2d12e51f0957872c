#pragma once

#include "core/info/lw-cuda-info.h"
#include "core/info/lw-lane-search.h"

typedef enum
{
  LW_COLUMN_UNCHOSEN,
  LW_COLUMN_SHOWN,
  LW_COLUMN_HIDDEN,
} LwColumnChoice;

struct _LwCudaInfo
{
  LwModel parent_instance;

  LwInfoPage page;
  LwInfoQuery queries[LW_N_PAGES];
  LwColumnChoice choices[LW_N_PAGES][LW_N_FIELDS];
  GArray *bookmarks;
  LwPageTable *page_table;
  gint64 published_at;

  /* What the page table is made from. The last two are NULL unless its page needs them. */
  LwResidentWarps *resident;
  GArray *contexts;
  LwLaneSearch *lanes;

  guint first_on_screen;
  guint n_on_screen;
};

/* lw-cuda-info-json.c */
void lw_cuda_info_describe (LwModel *model, JsonBuilder *builder);
void lw_cuda_info_save (LwModel *model, JsonObject *state);
void lw_cuda_info_load (LwModel *model, JsonObject *state);
