#include "core/info/lw-info-page.h"

#include <glib/gi18n.h>

static const LwInfoColumn device_columns[] = {
  { LW_FIELD_DEVICE },
  { LW_FIELD_DEVICE_NAME },
  { LW_FIELD_ARCHITECTURE },
  { LW_FIELD_CONTEXTS, .is_link = TRUE },
  { LW_FIELD_SMS },
  { LW_FIELD_ACTIVE_SMS },
  { LW_FIELD_WARPS_PER_SM },
  { LW_FIELD_REGISTERS },
  { LW_FIELD_CHIP },
  { LW_FIELD_PCI_BUS },
  { LW_FIELD_FOCUS, LW_SHOWN_NEVER },
};

static const LwInfoColumn context_columns[] = {
  { LW_FIELD_CONTEXT },
  { LW_FIELD_DEVICE },
  { LW_FIELD_STATE },
  { LW_FIELD_GRIDS, .is_link = TRUE },
  { LW_FIELD_FOCUS, LW_SHOWN_NEVER },
};

static const LwInfoColumn grid_columns[] = {
  { LW_FIELD_DEVICE, LW_SHOWN_WITH_DEVICES },
  { LW_FIELD_KERNEL },
  { LW_FIELD_KERNEL_NAME },
  { LW_FIELD_GRID_STATUS },
  { LW_FIELD_GRID_DIM },
  { LW_FIELD_BLOCK_DIM },
  { LW_FIELD_BLOCKS, .is_link = TRUE },
  { LW_FIELD_WARPS, .is_link = TRUE },
  { LW_FIELD_TOTAL_BLOCKS },
  { LW_FIELD_GRID_SMS },
  { LW_FIELD_GRID },
  { LW_FIELD_FOCUS, LW_SHOWN_NEVER },
};

static const LwInfoColumn block_columns[] = {
  { LW_FIELD_DEVICE, LW_SHOWN_WITH_DEVICES },
  { LW_FIELD_KERNEL },
  { LW_FIELD_KERNEL_NAME },
  { LW_FIELD_BLOCK, .is_link = TRUE },
  { LW_FIELD_SM },
  { LW_FIELD_STATUS },
  { LW_FIELD_WARPS, .is_link = TRUE },
  { LW_FIELD_THREADS },
  { LW_FIELD_EXCEPTION },
  { LW_FIELD_FLAT_BLOCK, LW_SHOWN_NEVER },
  { LW_FIELD_FOCUS, LW_SHOWN_NEVER },
};

static const LwInfoColumn warp_columns[] = {
  { LW_FIELD_DEVICE, LW_SHOWN_WITH_DEVICES },
  { LW_FIELD_KERNEL, LW_SHOWN_WITH_KERNELS },
  { LW_FIELD_KERNEL_NAME, LW_SHOWN_WITH_KERNELS },
  { LW_FIELD_BLOCK, .is_link = TRUE },
  { LW_FIELD_WARP },
  { LW_FIELD_SM },
  { LW_FIELD_STATUS },
  { LW_FIELD_LANES },
  { LW_FIELD_ACTIVE_MASK },
  { LW_FIELD_SOURCE },
  { LW_FIELD_PC },
  { LW_FIELD_EXCEPTION },
  { LW_FIELD_FROZEN },
  { LW_FIELD_FLAT_BLOCK, LW_SHOWN_NEVER },
  { LW_FIELD_DIVERGENT_MASK, LW_SHOWN_NEVER },
  { LW_FIELD_THREADS, LW_SHOWN_NEVER, TRUE },
  { LW_FIELD_SLOT, LW_SHOWN_NEVER },
  { LW_FIELD_FOCUS_BLOCK, LW_SHOWN_NEVER },
  { LW_FIELD_FOCUS, LW_SHOWN_NEVER },
  { LW_FIELD_LINE, LW_SHOWN_NEVER },
};

static const LwInfoColumn lane_columns[] = {
  { LW_FIELD_KERNEL, LW_SHOWN_WITH_KERNELS },
  { LW_FIELD_BLOCK, LW_SHOWN_WITH_WARPS },
  { LW_FIELD_WARP, LW_SHOWN_WITH_WARPS },
  { LW_FIELD_LANE },
  { LW_FIELD_THREAD },
  { LW_FIELD_STATUS },
  { LW_FIELD_PC },
  { LW_FIELD_SOURCE },
  { LW_FIELD_EXCEPTION },
  { LW_FIELD_FLAT_BLOCK, LW_SHOWN_NEVER },
  { LW_FIELD_FOCUS, LW_SHOWN_NEVER },
  { LW_FIELD_LINE, LW_SHOWN_NEVER },
};

static const LwInfoColumn allocation_columns[] = {
  { LW_FIELD_ALLOCATION },
  { LW_FIELD_DEVICE, LW_SHOWN_WITH_DEVICES },
  { LW_FIELD_ADDRESS },
  { LW_FIELD_SIZE },
  { LW_FIELD_KIND },
  { LW_FIELD_STATUS },
  { LW_FIELD_SOURCE },
  { LW_FIELD_FREED_AT },
  { LW_FIELD_STACK, LW_SHOWN_NEVER },
  { LW_FIELD_LINE, LW_SHOWN_NEVER },
};

static const LwInfoColumn stream_columns[] = {
  { LW_FIELD_STREAM },
  { LW_FIELD_DEVICE, LW_SHOWN_WITH_DEVICES },
  { LW_FIELD_STATUS },
  { LW_FIELD_LAUNCHES, .is_link = TRUE },
  { LW_FIELD_PRIORITY },
  { LW_FIELD_NON_BLOCKING },
  { LW_FIELD_SOURCE },
  { LW_FIELD_DESTROYED_AT },
  { LW_FIELD_HANDLE, LW_SHOWN_NEVER },
  { LW_FIELD_HOST_THREAD, LW_SHOWN_NEVER },
  { LW_FIELD_STACK, LW_SHOWN_NEVER },
  { LW_FIELD_LINE, LW_SHOWN_NEVER },
};

static const LwInfoColumn launch_columns[] = {
  { LW_FIELD_LAUNCH },
  { LW_FIELD_DEVICE, LW_SHOWN_WITH_DEVICES },
  { LW_FIELD_KERNEL_NAME },
  { LW_FIELD_GRID_DIM },
  { LW_FIELD_BLOCK_DIM },
  { LW_FIELD_STREAM },
  { LW_FIELD_SOURCE },
  { LW_FIELD_GRAPH, LW_SHOWN_WITH_GRAPHS },
  { LW_FIELD_CAPTURED_AT, LW_SHOWN_WITH_GRAPHS },
  { LW_FIELD_ARGUMENTS },
  { LW_FIELD_SHARED_BYTES },
  { LW_FIELD_HANDLE, LW_SHOWN_NEVER },
  { LW_FIELD_HOST_THREAD, LW_SHOWN_NEVER },
  { LW_FIELD_STACK, LW_SHOWN_NEVER },
  { LW_FIELD_LINE, LW_SHOWN_NEVER },
};

static const LwInfoColumn graph_columns[] = {
  { LW_FIELD_GRAPH },
  { LW_FIELD_STATUS },
  { LW_FIELD_NODES },
  { LW_FIELD_KERNELS },
  { LW_FIELD_LAUNCHES, .is_link = TRUE },
  { LW_FIELD_SOURCE },
  { LW_FIELD_DESTROYED_AT },
  { LW_FIELD_HANDLE, LW_SHOWN_NEVER },
  { LW_FIELD_STACK, LW_SHOWN_NEVER },
  { LW_FIELD_LINE, LW_SHOWN_NEVER },
};

static const LwInfoColumn module_columns[] = {
  { LW_FIELD_MODULE },
  { LW_FIELD_KERNEL_NAME },
  { LW_FIELD_STATUS },
  { LW_FIELD_FUNCTIONS, .is_link = TRUE },
  { LW_FIELD_SOURCE },
  { LW_FIELD_HANDLE, LW_SHOWN_NEVER },
  { LW_FIELD_STACK, LW_SHOWN_NEVER },
  { LW_FIELD_LINE, LW_SHOWN_NEVER },
};

static const LwInfoColumn function_columns[] = {
  { LW_FIELD_KERNEL_NAME },
  { LW_FIELD_MODULE },
  { LW_FIELD_STATUS },
  { LW_FIELD_PARAMETERS },
  { LW_FIELD_LAUNCHES, .is_link = TRUE },
  { LW_FIELD_SOURCE },
  { LW_FIELD_HANDLE, LW_SHOWN_NEVER },
  { LW_FIELD_STACK, LW_SHOWN_NEVER },
  { LW_FIELD_LINE, LW_SHOWN_NEVER },
};

static const LwInfoPageSpec pages[LW_N_PAGES] = {
  { "devices", N_ ("Devices"), device_columns, G_N_ELEMENTS (device_columns) },
  { "contexts", N_ ("Contexts"), context_columns, G_N_ELEMENTS (context_columns) },
  { "grids", N_ ("Grids"), grid_columns, G_N_ELEMENTS (grid_columns) },
  { "blocks", N_ ("Blocks"), block_columns, G_N_ELEMENTS (block_columns) },
  { "warps", N_ ("Warps"), warp_columns, G_N_ELEMENTS (warp_columns) },
  { "lanes", N_ ("Lanes"), lane_columns, G_N_ELEMENTS (lane_columns) },
  { "allocations", N_ ("Allocations"), allocation_columns, G_N_ELEMENTS (allocation_columns) },
  { "streams", N_ ("Streams"), stream_columns, G_N_ELEMENTS (stream_columns) },
  { "launches", N_ ("Launches"), launch_columns, G_N_ELEMENTS (launch_columns) },
  { "graphs", N_ ("Graphs"), graph_columns, G_N_ELEMENTS (graph_columns) },
  { "modules", N_ ("Modules"), module_columns, G_N_ELEMENTS (module_columns) },
  { "functions", N_ ("Functions"), function_columns, G_N_ELEMENTS (function_columns) },
};

const LwInfoPageSpec *
lw_info_page_get_spec (LwInfoPage page)
{
  return &pages[page];
}

gboolean
lw_info_page_is_recorded (LwInfoPage page)
{
  return page >= LW_PAGE_ALLOCATIONS;
}

LwInfoPage
lw_info_page_get_next (LwInfoPage page)
{
  if (page < LW_PAGE_LANES || page == LW_PAGE_MODULES)
    return page + 1;
  return page == LW_PAGE_LANES || page == LW_PAGE_ALLOCATIONS ? page : LW_PAGE_LAUNCHES;
}

gboolean
lw_info_page_from_name (const char *name, LwInfoPage *page, GError **error)
{
  for (LwInfoPage i = 0; i < LW_N_PAGES; i++)
    if (g_ascii_strcasecmp (name, pages[i].name) == 0)
      {
        *page = i;
        return TRUE;
      }
  return lw_fail (error, LW_ERROR_SYNTAX,
                  _ ("CUDA Info has no page “%s”. It has devices, contexts, grids, blocks, warps, "
                     "lanes, allocations, streams, launches, graphs, modules and functions."),
                  name);
}

int
lw_info_page_find_column (LwInfoPage page, const char *title)
{
  for (guint i = 0; i < pages[page].n_columns; i++)
    if (lw_filter_is_same_name (title, lw_info_field_get_title (pages[page].columns[i].field)))
      return (int) i;
  return -1;
}

LwFilter *
lw_info_page_parse_filter (LwInfoPage page, const char *text, LwFilterSpan *mistake, GError **error)
{
  LwFilterColumn columns[LW_N_FIELDS];

  for (guint i = 0; i < pages[page].n_columns; i++)
    {
      LwInfoField field = pages[page].columns[i].field;
      LwCellValueType type = lw_info_field_get_type (field);

      /* Every row has a "No" or a "d" somewhere in these, which is never what is looked for. */
      columns[i] = (LwFilterColumn){ lw_info_field_get_title (field), type,
                                     field != LW_FIELD_LANES && type != LW_CELL_VALUE_FLAG,
                                     field == LW_FIELD_BLOCK ? "blockIdx" : NULL };
    }
  return lw_filter_parse (text, columns, pages[page].n_columns, mistake, error);
}
