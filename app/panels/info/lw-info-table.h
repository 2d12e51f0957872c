#pragma once

#include <gtk/gtk.h>

#include "core/info/lw-cuda-info.h"

/* One page of CUDA Info as a table, with its links and menus. */
#define LW_TYPE_INFO_TABLE (lw_info_table_get_type ())
G_DECLARE_FINAL_TYPE (LwInfoTable, lw_info_table, LW, INFO_TABLE, GtkWidget)

LwInfoTable *lw_info_table_new (LwCudaInfo *info, LwInfoPage page);
void lw_info_table_update (LwInfoTable *self);
gboolean lw_info_table_shows_column (LwInfoTable *self, guint column);
