#pragma once

#include "panels/base/lw-long-table.h"
#include "panels/info/lw-info-table.h"

typedef struct
{
  LwInfoTable *table;
  const LwInfoColumn *spec;
  GtkColumnViewColumn *column;
} LwInfoTableColumn;

struct _LwInfoTable
{
  GtkWidget parent_instance;

  LwCudaInfo *info;
  LwInfoPage page;
  const LwInfoPageSpec *spec;
  LwLongTable *list;
  LwInfoTableColumn marker;
  LwInfoTableColumn columns[LW_N_FIELDS];
  GSimpleActionGroup *actions;
  gboolean updating;

  /* Rows are followed by their keys, because each page table has new ones. */
  gboolean is_scrolled;
  LwInfoKey top;
  gboolean has_followed;
  LwInfoKey followed; /* the focus, when it was last brought into sight */
  gboolean has_selection;
  LwInfoKey selected;

  LwPageTableOrder header_order; /* that the headings show */
  int compared_column;
  int source_width; /* as last set here; 0 before there are widths */
  guint fit_idle;

  int pressed_lane;
  const LwInfoTableColumn *pressed_link;
  guint link_source;
};

const LwPageTable *lw_info_table_get_page_table (LwInfoTable *self);
const LwInfoRow *lw_info_table_get_row (LwInfoTable *self, int position);
/* The position of the row that has the focus, or -1. */
int lw_info_table_find_focus (LwInfoTable *self);
const LwInfoRow *lw_info_table_get_selected (LwInfoTable *self);

/* lw-info-table-columns.c */
void lw_info_table_add_columns (LwInfoTable *self);
void lw_info_table_update_columns (LwInfoTable *self);
gboolean lw_info_table_is_link (const LwInfoTableColumn *column, const LwInfoRow *row);

/* lw-info-table-menu.c */
void lw_info_table_add_menus (LwInfoTable *self);
void lw_info_table_update_actions (LwInfoTable *self);
