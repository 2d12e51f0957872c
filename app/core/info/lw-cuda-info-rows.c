#include "core/gdb/lw-gdb-symbols.h"
#include "core/info/lw-cuda-info.h"
#include "core/info/lw-navigation.h"
#include "core/run/lw-runner.h"

typedef struct
{
  LwInferior *inferior;
  char *file;
  int line;
} Visit;

gboolean
lw_cuda_info_can_focus (LwCudaInfo *self, const LwInfoRow *row)
{
  return row->kernel != NULL && row->status < LW_STATUS_EXITED;
}

void
lw_cuda_info_focus (LwCudaInfo *self, const LwInfoRow *row, int lane)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  const LwView *view = lw_inferior_get_view (inferior);
  LwInfoPage page = lw_cuda_info_get_page (self);
  LwFocus focus = { TRUE, 0, row->key.kernel, row->slot.block, row->thread };

  if (view == NULL || !lw_cuda_info_can_focus (self, row) ||
      (page < LW_PAGE_WARPS && row->has_focus))
    return;
  if (page < LW_PAGE_BLOCKS)
    {
      lw_inferior_focus_kernel (inferior, row->kernel->id);
      return;
    }

  if (lane < 0)
    lane = row->faulting_lanes != 0 ? __builtin_ctz (row->faulting_lanes) : (int) view->lane;
  if (page == LW_PAGE_BLOCKS)
    focus = lw_warp_slot_get_focus (&row->slot);
  else if (page == LW_PAGE_WARPS)
    focus = lw_warp_slot_get_lane_focus (&row->slot, row->kernel->block_dim, (guint) lane);
  lw_inferior_set_focus (inferior, &focus);
}

gboolean
lw_cuda_info_can_freeze (LwCudaInfo *self, const LwInfoRow *row, gboolean is_frozen)
{
  return lw_cuda_info_get_page (self) == LW_PAGE_WARPS && row->is_frozen != is_frozen &&
         lw_runner_check_choice (lw_inferior_get_runner (lw_model_get_inferior (self)),
                                 row->key.kernel, row->slot.block, row->key.warp, NULL);
}

void
lw_cuda_info_freeze (LwCudaInfo *self, const LwInfoRow *row, gboolean is_frozen)
{
  if (lw_cuda_info_can_freeze (self, row, is_frozen))
    lw_runner_choose (
        lw_inferior_get_runner (lw_model_get_inferior (self)),
        &(LwWarpChoice){ row->key.kernel, row->slot.block, row->key.warp, is_frozen });
}

void
lw_cuda_info_follow (LwCudaInfo *self, const LwInfoRow *row, LwInfoPage page)
{
  g_autofree char *filter =
      row->recorded != NULL ? lw_recorded_rows_build_link (row)
                            : lw_page_table_build_link (lw_cuda_info_get_page_table (self), row);

  lw_cuda_info_go_to (self, page, filter);
}

/* A place has the name that the compiler was given. The debugger knows the whole path. */
static void
run_visit (LwJob *job, gpointer data)
{
  const Visit *visit = data;
  g_autofree char *name = g_path_get_basename (visit->file);
  g_autofree char *tail = g_strconcat ("/", visit->file, NULL);
  g_auto (GStrv) paths = lw_gdb_list_sources (job, name);
  const char *path = g_path_is_absolute (visit->file) || paths[0] == NULL ? visit->file : paths[0];

  for (guint i = 0; paths[i] != NULL; i++)
    if (g_str_has_suffix (paths[i], tail))
      path = paths[i];
  if (!lw_job_is_cancelled (job))
    lw_inferior_reveal (visit->inferior, path, visit->line);
}

static void
visit_free (gpointer data)
{
  Visit *visit = data;

  g_object_unref (visit->inferior);
  g_free (visit->file);
  g_free (visit);
}

void
lw_cuda_info_show_source (LwCudaInfo *self, const LwSourceLine *source)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  Visit *visit;

  if (lw_inferior_get_view (inferior) == NULL)
    return;

  visit = g_new (Visit, 1);
  *visit = (Visit){ g_object_ref (inferior), g_strdup (source->file), source->line };
  lw_inferior_start_job (inferior, LW_PRIORITY_VISIBLE, run_visit, visit, visit_free);
}

char *
lw_cuda_info_dup_expression (LwCudaInfo *self, const LwInfoRow *row)
{
  LwRecordedRows *recorded = lw_cuda_info_get_page_table (self)->recorded;

  return recorded != NULL ? lw_recorded_rows_dup_expression (recorded, row) : NULL;
}
