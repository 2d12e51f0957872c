#include "core/info/lw-page-table.h"

typedef struct
{
  const LwInfoColumn *columns;
  LwCellBuffer *buffer;
} Reader;

typedef struct
{
  LwCellValue cell_value;
  LwInfoRow *row;
} SortItem;

LwPageTable *
lw_page_table_new (LwInfoPage page, LwView *view, LwResidentWarps *resident)
{
  LwPageTable *self = g_new0 (LwPageTable, 1);

  self->page = page;
  self->view = lw_view_ref (view);
  self->resident = lw_resident_warps_ref (resident);
  self->rows = g_array_new (FALSE, FALSE, sizeof (LwInfoRow));
  self->shown = g_ptr_array_new ();
  return self;
}

void
lw_page_table_free (LwPageTable *self)
{
  lw_view_unref (self->view);
  lw_resident_warps_unref (self->resident);
  g_clear_pointer (&self->recorded, lw_recorded_rows_free);
  g_array_unref (self->rows);
  g_ptr_array_unref (self->shown);
  g_free (self);
}

static LwCellValue
get_cell (gconstpointer row, guint column, gconstpointer data)
{
  const Reader *reader = data;

  return lw_info_row_get (row, reader->columns[column].field, reader->buffer);
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer descending)
{
  int order = lw_cell_value_compare (&((const SortItem *) a)->cell_value,
                                     &((const SortItem *) b)->cell_value);

  return descending != NULL ? -order : order;
}

/* Equal rows keep their order. */
static void
sort (GPtrArray *rows, LwInfoField field, gboolean descending)
{
  g_autoptr (GArray) items = g_array_sized_new (FALSE, FALSE, sizeof (SortItem), rows->len);
  g_autofree LwCellBuffer *buffers = g_new (LwCellBuffer, rows->len);

  for (guint i = 0; i < rows->len; i++)
    {
      SortItem item = { lw_info_row_get (rows->pdata[i], field, &buffers[i]), rows->pdata[i] };

      g_array_append_val (items, item);
    }
  g_array_sort_with_data (items, compare_items, GINT_TO_POINTER (descending));
  for (guint i = 0; i < rows->len; i++)
    rows->pdata[i] = g_array_index (items, SortItem, i).row;
}

void
lw_page_table_arrange (LwPageTable *self, LwFilter *filter, LwPageTableOrder order)
{
  LwCellBuffer buffer;
  Reader reader = { lw_info_page_get_spec (self->page)->columns, &buffer };

  self->total = MAX (self->total, self->rows->len);
  g_ptr_array_set_size (self->shown, 0);
  for (guint i = 0; i < self->rows->len; i++)
    {
      LwInfoRow *row = &g_array_index (self->rows, LwInfoRow, i);

      if (filter == NULL || lw_filter_matches (filter, get_cell, row, &reader))
        g_ptr_array_add (self->shown, row);
    }

  if (order.column >= 0 && self->shown->len > 1)
    sort (self->shown, reader.columns[order.column].field, order.descending);
}

int
lw_page_table_find (const LwPageTable *self, const LwInfoKey *key)
{
  for (guint i = 0; i < self->shown->len; i++)
    if (lw_info_key_compare (&((const LwInfoRow *) self->shown->pdata[i])->key, key) == 0)
      return (int) i;
  return -1;
}

gboolean
lw_page_table_needs_column (const LwPageTable *self, const LwInfoColumn *column)
{
  switch (column->shown)
    {
    case LW_SHOWN_WITH_DEVICES:
      return self != NULL && self->view->devices->len > 1;
    case LW_SHOWN_WITH_KERNELS:
      return self != NULL && self->view->kernels->len > 1;
    case LW_SHOWN_WITH_WARPS:
      return self != NULL && self->has_other_warps;
    case LW_SHOWN_WITH_GRAPHS:
      return self != NULL && lw_recorded_rows_have_graphs (self->recorded);
    default:
      return column->shown == LW_SHOWN_ALWAYS;
    }
}

char *
lw_page_table_build_link (const LwPageTable *self, const LwInfoRow *row)
{
  g_autofree char *block = lw_dim3_to_string (row->slot.block);
  GString *filter = g_string_new (NULL);

  if (self->page < LW_PAGE_GRIDS)
    g_string_append_printf (filter, "Device == %d", row->key.device);
  else if (self->page == LW_PAGE_GRIDS || self->view->kernels->len > 1)
    g_string_append_printf (filter, "Kernel == %d", row->key.kernel);

  if (self->page >= LW_PAGE_BLOCKS)
    g_string_append_printf (filter, "%sBlock == %s", filter->len > 0 ? " && " : "", block);
  if (self->page >= LW_PAGE_WARPS)
    g_string_append_printf (filter, " && Warp == %u", row->key.warp);
  return g_string_free (filter, FALSE);
}
