#pragma once

#include "core/info/lw-bookmarks.h"
#include "panels/info/lw-cuda-info-panel.h"
#include "panels/info/lw-info-table.h"

struct _LwCudaInfoPanel
{
  LwPanel parent_instance;

  LwCudaInfo *info;
  GArray *bookmarks;
  LwColumnChoice choices[LW_N_PAGES][LW_N_FIELDS];

  GtkDropDown *pages;
  GtkEntry *filter;
  GtkWidget *count;
  GtkWidget *content;
  LwInfoTable *tables[LW_N_PAGES]; /* each is made when first shown */
  gboolean updating;
};

/* lw-cuda-info-panel-json.c */
void lw_cuda_info_panel_describe (LwPanel *panel, JsonBuilder *builder);
void lw_cuda_info_panel_save (LwPanel *panel, JsonObject *state);
void lw_cuda_info_panel_load (LwPanel *panel, JsonObject *state);
