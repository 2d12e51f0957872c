#include "core/info/lw-sheet.h"

typedef struct
{
  const LwInfoColumn *columns;
  LwDatumBuffer *buffer;
} Reader;

typedef struct
{
  LwDatum datum;
  LwInfoRow *row;
} SortItem;

LwSheet *
lw_sheet_new (LwInfoPage page, LwView *view, LwCensus *census)
{
  LwSheet *self = g_new0 (LwSheet, 1);

  self->page = page;
  self->view = lw_view_ref (view);
  self->census = lw_census_ref (census);
  self->rows = g_array_new (FALSE, FALSE, sizeof (LwInfoRow));
  self->shown = g_ptr_array_new ();
  return self;
}

void
lw_sheet_free (LwSheet *self)
{
  lw_view_unref (self->view);
  lw_census_unref (self->census);
  g_array_unref (self->rows);
  g_ptr_array_unref (self->shown);
  g_free (self);
}

static LwDatum
get_cell (gconstpointer row, guint column, gconstpointer data)
{
  const Reader *reader = data;

  return lw_info_row_get (row, reader->columns[column].field, reader->buffer);
}

static int
compare_items (gconstpointer a, gconstpointer b, gpointer descending)
{
  int order = lw_datum_compare (&((const SortItem *) a)->datum, &((const SortItem *) b)->datum);

  return descending != NULL ? -order : order;
}

/* Equal rows keep their order. */
static void
sort (GPtrArray *rows, LwInfoField field, gboolean descending)
{
  g_autofree SortItem *items = g_new (SortItem, rows->len);
  g_autofree LwDatumBuffer *buffers = g_new (LwDatumBuffer, rows->len);

  for (guint i = 0; i < rows->len; i++)
    items[i] = (SortItem){ lw_info_row_get (rows->pdata[i], field, &buffers[i]), rows->pdata[i] };
  g_qsort_with_data (items, (int) rows->len, sizeof *items, compare_items,
                     GINT_TO_POINTER (descending));
  for (guint i = 0; i < rows->len; i++)
    rows->pdata[i] = items[i].row;
}

/* @filter may be NULL. */
void
lw_sheet_arrange (LwSheet *self, LwFilter *filter, LwSheetOrder order)
{
  LwDatumBuffer buffer;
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

/* The position among the shown rows, or -1. */
int
lw_sheet_find (const LwSheet *self, const LwInfoKey *key)
{
  for (guint i = 0; i < self->shown->len; i++)
    if (lw_info_key_compare (&((const LwInfoRow *) self->shown->pdata[i])->key, key) == 0)
      return (int) i;
  return -1;
}

/* Whether to show a column that the user has not chosen. @self may be NULL. */
gboolean
lw_sheet_needs_column (const LwSheet *self, const LwInfoColumn *column)
{
  switch (column->shown)
    {
    case LW_SHOWN_WITH_DEVICES:
      return self != NULL && self->view->devices->len > 1;
    case LW_SHOWN_WITH_KERNELS:
      return self != NULL && self->view->kernels->len > 1;
    case LW_SHOWN_WITH_WARPS:
      return self != NULL && self->has_other_warps;
    default:
      return column->shown == LW_SHOWN_ALWAYS;
    }
}

/* The filter that keeps what belongs to @row on a later page. */
char *
lw_sheet_build_link (const LwSheet *self, const LwInfoRow *row)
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
