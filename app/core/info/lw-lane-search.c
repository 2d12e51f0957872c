#include "core/info/lw-lane-search.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/info/lw-page-table.h"

#define MAX_WARPS 256

static gboolean
is_of_warp (LwInfoField field)
{
  return field != LW_FIELD_FOCUS && field < LW_FIELD_LANE;
}

static gboolean
names_warps (const LwFilter *filter)
{
  const LwInfoPageSpec *page = lw_info_page_get_spec (LW_PAGE_LANES);

  for (guint i = 0; filter != NULL && i < page->n_columns; i++)
    if (is_of_warp (page->columns[i].field) && lw_filter_names_column (filter, i))
      return TRUE;
  return FALSE;
}

/* A cell of any lane of a warp, as far as the warp's own row tells. */
static LwCellValue
get_shared_cell (gconstpointer row, guint column, gconstpointer data)
{
  LwInfoField field = lw_info_page_get_spec (LW_PAGE_LANES)->columns[column].field;

  return is_of_warp (field) ? lw_info_row_get (row, field, NULL)
                            : (LwCellValue){ .is_missing = TRUE };
}

/* One warp at a time, so that a step never has more than one to wait for. */
static void
read_candidates (LwLaneSearch *self, LwJob *job, const LwPageTable *page_table, LwFilter *filter)
{
  for (guint i = 0; i < page_table->rows->len && !lw_job_is_cancelled (job); i++)
    {
      const LwInfoRow *row = &g_array_index (page_table->rows, LwInfoRow, i);
      g_autoptr (GError) error = NULL;
      LwWarp warp;

      if (filter != NULL && !lw_filter_may_match (filter, get_shared_cell, row, NULL))
        continue;

      if (self->warps->len == MAX_WARPS)
        {
          g_free (self->notice);
          self->notice = g_strdup_printf (
              _ ("Only the lanes of %d warps are listed. Filter by Block or Warp to see others."),
              MAX_WARPS);
          return;
        }

      if (lw_gdb_read_slot (job, &row->slot, row->kernel, &warp, &error))
        g_array_append_val (self->warps, warp);
      else if (self->notice == NULL)
        self->notice = g_strdup_printf (_ ("Some warps are missing: %s"), error->message);
    }
}

LwLaneSearch *
lw_lane_search_run (LwInferior *inferior, LwJob *job, LwResidentWarps *resident, LwFilter *filter)
{
  LwView *view = lw_inferior_get_view (inferior);
  LwLaneSearch *self = g_new0 (LwLaneSearch, 1);

  self->warps = g_array_new (FALSE, FALSE, sizeof (LwWarp));
  self->places = g_array_new (FALSE, FALSE, sizeof (LwThreadSet));
  self->is_wide = view->kernel == NULL || names_warps (filter);

  if (self->is_wide)
    {
      g_autoptr (LwPageTable) page_table = lw_page_table_new (LW_PAGE_WARPS, view, resident);

      lw_resident_warps_read_first (resident, job, 0);
      if (!lw_resident_warps_is_complete (resident))
        lw_job_set_priority (job, LW_PRIORITY_BACKGROUND);
      lw_resident_warps_read_rest (resident, job, NULL, NULL);
      if (lw_job_is_cancelled (job))
        return self;

      lw_page_table_add_warps (page_table, inferior);
      self->n_warps = page_table->rows->len;
      read_candidates (self, job, page_table, filter);
    }
  else
    {
      self->n_warps = 1;
      g_array_append_val (self->warps, view->warp);
    }

  lw_resident_warps_read_lanes (resident, job, self->warps, self->places);
  return self;
}

void
lw_lane_search_free (LwLaneSearch *self)
{
  g_array_unref (self->warps);
  g_array_unref (self->places);
  g_free (self->notice);
  g_free (self);
}
