#include "core/grid/lw-block-scan.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"

/* While one warp's lanes are being listed, the values of another keep the debugger busy. */
#define WARPS_AT_ONCE 3

typedef struct
{
  const LwBlockScan *scan;
  const LwKernel *kernel;
  GPtrArray *expressions;
  GArray *slots;
  GError *error; /* of listing the slots */
  guint32 left;
} Progress;

guint32
lw_block_get_warps (LwDim3 block_dim)
{
  guint64 count = (lw_dim3_volume (block_dim) + LW_WARP_SIZE - 1) / LW_WARP_SIZE;

  return count < 32 ? (1U << count) - 1 : G_MAXUINT32;
}

gboolean
lw_lane_cell_is_malformed (const LwLaneCell *cell)
{
  return cell->value != NULL && (lw_value_failed_with (cell->value, LW_ERROR_SYNTAX) ||
                                 lw_value_failed_with (cell->value, LW_ERROR_SIDE_EFFECT));
}

/* A warp that cannot be read must not pass for one that has exited. */
static LwLaneValues *
fail_warp (const LwWarp *warp, const GError *error)
{
  LwLaneValues *values = g_new0 (LwLaneValues, 1);

  for (guint lane = 0; lane < LW_WARP_SIZE && lw_warp_lane_was_launched (warp, lane); lane++)
    values->cells[lane] = (LwLaneCell){ .text = g_strdup (_ ("unreadable")),
                                        .explanation = g_strdup (error->message),
                                        .error = LW_CELL_ERROR_OTHER,
                                        .frame = LW_UNKNOWN_STACK };
  return values;
}

static LwLaneValues *
read_warp (const Progress *progress, LwWarp *warp)
{
  LwLaneReader *reader = progress->scan->reader;

  if (progress->error != NULL)
    return fail_warp (warp, progress->error);

  for (guint i = 0; i < progress->slots->len; i++)
    {
      LwFocus focus = lw_warp_slot_get_focus (&g_array_index (progress->slots, LwWarpSlot, i));
      g_autoptr (GPtrArray) columns = NULL;
      g_autoptr (GError) error = NULL;

      if (!lw_warp_contains (warp, &focus))
        continue;
      if (!lw_gdb_read_warp (reader->scope->job, &focus, progress->kernel, warp, &error))
        return fail_warp (warp, error);

      columns = lw_lane_reader_read (reader, warp, progress->expressions);
      return g_ptr_array_steal_index (columns, 0);
    }
  return g_new0 (LwLaneValues, 1);
}

static void
read_warps (LwJob *job, guint worker, gpointer data)
{
  Progress *progress = data;
  const LwBlockScan *scan = progress->scan;

  while (progress->left != 0)
    {
      LwWarp warp = { .kernel = progress->kernel->id,
                      .block = scan->block,
                      .index = (guint) g_bit_nth_lsf (progress->left, -1),
                      .block_dim = progress->kernel->block_dim };
      g_autoptr (LwLaneValues) values = NULL;

      progress->left &= ~(1U << warp.index);
      values = read_warp (progress, &warp);
      if (lw_job_is_cancelled (job) || !scan->func (&warp, values, scan->data))
        progress->left = 0;
    }
}

void
lw_block_scan_run (const LwBlockScan *self)
{
  const LwScope *scope = self->reader->scope;
  g_autoptr (GPtrArray) expressions = g_ptr_array_new ();
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));
  g_autoptr (GError) error = NULL;

  if (self->warps == 0)
    return;

  g_ptr_array_add (expressions, (gpointer) self->expression);
  lw_gdb_list_block_warps (scope->job, scope->view->kernel->id, self->block, slots, &error);
  lw_job_for_each (
      scope->job, WARPS_AT_ONCE, read_warps,
      &(Progress){ self, scope->view->kernel, expressions, slots, error, self->warps });
  lw_job_release_deferred (scope->job);
}
