#pragma once

#include "core/info/lw-filter.h"
#include "core/info/lw-info-row.h"

typedef enum
{
  LW_PAGE_DEVICES,
  LW_PAGE_CONTEXTS,
  LW_PAGE_GRIDS,
  LW_PAGE_BLOCKS,
  LW_PAGE_WARPS,
  LW_PAGE_LANES,
  /* These come from the recorder. */
  LW_PAGE_ALLOCATIONS,
  LW_PAGE_STREAMS,
  LW_PAGE_LAUNCHES,
  LW_PAGE_GRAPHS,
  LW_PAGE_MODULES,
  LW_PAGE_FUNCTIONS,
  LW_N_PAGES,
} LwInfoPage;

/* When a column is shown, until the user chooses. */
typedef enum
{
  LW_SHOWN_ALWAYS,
  LW_SHOWN_NEVER,
  LW_SHOWN_WITH_DEVICES, /* several of them */
  LW_SHOWN_WITH_KERNELS,
  LW_SHOWN_WITH_WARPS, /* on the Lanes page, any but the focus warp */
  LW_SHOWN_WITH_GRAPHS,
} LwShown;

typedef struct
{
  LwInfoField field;
  LwShown shown;
  gboolean is_link; /* to another page: see lw_info_page_get_next() */
} LwInfoColumn;

typedef struct
{
  const char *name;  /* in scripts and saved state */
  const char *title; /* untranslated */
  const LwInfoColumn *columns;
  guint n_columns;
} LwInfoPageSpec;

const LwInfoPageSpec *lw_info_page_get_spec (LwInfoPage page);
gboolean lw_info_page_is_recorded (LwInfoPage page);
/* Where the parts of one of its rows are listed; @page itself if they have none. */
LwInfoPage lw_info_page_get_next (LwInfoPage page);
gboolean lw_info_page_from_name (const char *name, LwInfoPage *page, GError **error);
/* By its English title; -1 if there is none. */
int lw_info_page_find_column (LwInfoPage page, const char *title);
/* The filter's columns are numbered as the page's. */
LwFilter *lw_info_page_parse_filter (LwInfoPage page,
                                     const char *text,
                                     LwFilterSpan *mistake,
                                     GError **error);
