#include "core/gdb/lw-gdb-kernel.h"

#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-caches.h"
#include "core/gdb/lw-gdb-gpu.h"

/* Past this many, those of kernels that have long ended are dropped with the rest. */
#define MAX_REMEMBERED 1024

typedef struct
{
  gboolean has_grid;
  LwDim3 grid_dim;
  LwGridOrigin grid_origin;

  gboolean has_cluster;
  LwDim3 cluster_dim; /* zeros if the debugger cannot tell */

  gboolean has_apertures;
  LwApertures apertures; /* zeros if the debugger cannot tell */
} Facts;

/* Good until the job next waits. */
static Facts *
recall (LwJob *job, const LwKernel *kernel)
{
  LwBackend *backend = lw_job_get_backend (job);
  GHashTable *table = lw_job_get_caches (job)->kernel_facts;
  g_autofree char *key = g_strdup_printf ("%d %d %d %d", lw_backend_get_pid (backend),
                                          kernel->device, kernel->id, kernel->grid);

  if (g_hash_table_size (table) > MAX_REMEMBERED)
    g_hash_table_remove_all (table);
  if (!g_hash_table_contains (table, key))
    g_hash_table_insert (table, g_strdup (key), g_new0 (Facts, 1));
  return g_hash_table_lookup (table, key);
}

static const LwMiReply *
add_constant (LwBatch *batch, guint bank, guint offset)
{
  return lw_batch_add_evaluation (batch, "*(@constant unsigned int *) $_cuda_const_bank (%u, %u)",
                                  bank, offset);
}

gboolean
lw_gdb_read_constant (LwJob *job, const LwFocus *focus, guint bank, guint offset, guint32 *value)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *focus, 0 }, LW_BATCH_READS);
  const LwMiReply *parameter =
      lw_batch_add_evaluation (batch, "*(@parameter unsigned int *) %u", offset);
  const LwMiReply *constant = add_constant (batch, bank, offset);

  return lw_batch_run (batch, NULL) && ((bank == 0 && lw_reply_get_word (parameter, value)) ||
                                        lw_reply_get_word (constant, value));
}

static void
add_driver_words (LwBatch *batch, guint offset, guint count)
{
  for (guint i = 0; i < count; i++)
    add_constant (batch, 0, offset + i * sizeof (guint32));
}

static gboolean
get_dim3 (const LwBatch *batch, guint first, LwDim3 *size)
{
  return lw_reply_get_word (g_ptr_array_index (batch->replies, first), &size->x) &&
         lw_reply_get_word (g_ptr_array_index (batch->replies, first + 1), &size->y) &&
         lw_reply_get_word (g_ptr_array_index (batch->replies, first + 2), &size->z);
}

/* The kernel's own code reads both sizes from bank 0. The block's, which is known, proves that this
 * is the place. */
static gboolean
read_grid (LwJob *job, const LwFocus *thread, LwKernel *kernel)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *thread, 0 }, LW_BATCH_READS);
  LwDim3 block;
  LwDim3 grid;

  if (kernel->generation->grid_dim == LW_OFFSET_UNKNOWN)
    return FALSE;

  add_driver_words (batch, kernel->generation->block_dim, 3);
  add_driver_words (batch, kernel->generation->grid_dim, 3);
  if (!lw_batch_run (batch, NULL) || !get_dim3 (batch, 0, &block) || !get_dim3 (batch, 3, &grid) ||
      !lw_dim3_equal (block, kernel->block_dim) || !lw_dim3_contains (grid, thread->block))
    return FALSE;

  kernel->grid_dim = grid;
  kernel->grid_origin = lw_dim3_volume (grid) > 1 ? LW_GRID_CORRECTED : LW_GRID_LISTED;
  return TRUE;
}

static void
enclose_warps (LwKernel *kernel, const GArray *warps)
{
  for (guint i = 0; i < warps->len; i++)
    {
      const LwWarpSlot *warp = &g_array_index (warps, LwWarpSlot, i);
      LwDim3 size = kernel->grid_dim;

      if (warp->kernel != kernel->id || lw_dim3_contains (size, warp->block))
        continue;
      kernel->grid_dim = (LwDim3){ MAX (size.x, warp->block.x + 1), MAX (size.y, warp->block.y + 1),
                                   MAX (size.z, warp->block.z + 1) };
      kernel->grid_origin = LW_GRID_AT_LEAST;
    }
}

/* FALSE if the kernel has no thread to ask. */
static gboolean
measure_grid (LwJob *job, LwKernel *kernel)
{
  g_autoptr (GArray) warps = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));
  gboolean has_asked = FALSE;

  for (guint i = 0; i < kernel->sms->len; i++)
    {
      lw_gdb_list_sm_warps (job, kernel->device, g_array_index (kernel->sms, int, i), warps, NULL);
      for (guint j = 0; j < warps->len && !has_asked; j++)
        {
          LwFocus thread = lw_warp_slot_get_focus (&g_array_index (warps, LwWarpSlot, j));

          has_asked = thread.kernel == kernel->id;
          if (has_asked && read_grid (job, &thread, kernel))
            return TRUE;
        }
    }

  enclose_warps (kernel, warps);
  return has_asked;
}

/* The debugger takes the grid of every cooperative launch for a single block. */
void
lw_gdb_correct_grid (LwJob *job, LwKernel *kernel)
{
  Facts *facts;

  if (lw_dim3_volume (kernel->grid_dim) != 1)
    return;

  facts = recall (job, kernel);
  if (facts->has_grid)
    {
      kernel->grid_dim = facts->grid_dim;
      kernel->grid_origin = facts->grid_origin;
    }
  else if (measure_grid (job, kernel) && !lw_job_is_cancelled (job) &&
           kernel->grid_origin != LW_GRID_AT_LEAST)
    {
      facts = recall (job, kernel);
      facts->has_grid = TRUE;
      facts->grid_dim = kernel->grid_dim;
      facts->grid_origin = kernel->grid_origin;
    }
}

LwKernel *
lw_gdb_infer_kernel (LwJob *job, const LwFocus *thread)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *thread, 0 }, LW_BATCH_READS);
  LwKernel *kernel;
  LwDim3 block_dim;

  for (const char *axis = "xyz"; *axis != '\0'; axis++)
    lw_batch_add_evaluation (batch, "blockDim.%c", *axis);
  if (!lw_batch_run (batch, NULL) || !get_dim3 (batch, 0, &block_dim))
    return NULL;

  kernel = g_new (LwKernel, 1);
  *kernel = (LwKernel){
    .id = thread->kernel,
    .generation = lw_gpu_generation_parse (NULL),
    .name = g_strdup ("???"),
    .status = g_strdup ("???"),
    .grid_dim = { thread->block.x + 1, thread->block.y + 1, thread->block.z + 1 },
    .grid_origin = LW_GRID_AT_LEAST,
    .block_dim = block_dim,
    .sms = g_array_new (FALSE, FALSE, sizeof (int)),
  };
  return kernel;
}

char *
lw_gdb_spell_grid_dim (const LwKernel *kernel)
{
  return g_strdup_printf ("($_grid = gridDim, $_grid.x = %u, $_grid.y = %u, $_grid.z = %u, $_grid)",
                          kernel->grid_dim.x, kernel->grid_dim.y, kernel->grid_dim.z);
}

gboolean
lw_gdb_get_cluster_dim (LwJob *job, const LwKernel *kernel, const LwFocus *thread, LwDim3 *size)
{
  g_autoptr (LwBatch) batch = NULL;
  Facts *facts = recall (job, kernel);

  if (!facts->has_cluster)
    {
      batch = lw_batch_new (job, &(LwContext){ *thread, 0 }, LW_BATCH_READS);
      for (const char *axis = "xyz"; *axis != '\0'; axis++)
        lw_batch_add_evaluation (batch, "clusterDim.%c", *axis);
      if (!lw_batch_run (batch, NULL))
        return FALSE;

      facts = recall (job, kernel);
      facts->has_cluster = TRUE;
      if (get_dim3 (batch, 0, size))
        facts->cluster_dim = lw_dim3_volume (*size) > 0 ? *size : (LwDim3){ 1, 1, 1 };
    }

  *size = facts->cluster_dim;
  return lw_dim3_volume (*size) > 0;
}

/* 0 unless it looks like the base of an aperture. */
static guint64
get_aperture (const LwBatch *batch, guint first)
{
  guint32 low;
  guint32 high;

  if (!lw_reply_get_word (g_ptr_array_index (batch->replies, first), &low) ||
      !lw_reply_get_word (g_ptr_array_index (batch->replies, first + 1), &high) || high == 0 ||
      low % LW_APERTURE_SIZE != 0)
    return 0;
  return (guint64) high << 32 | low;
}

gboolean
lw_gdb_get_apertures (LwJob *job,
                      const LwKernel *kernel,
                      const LwFocus *thread,
                      LwApertures *apertures)
{
  g_autoptr (LwBatch) batch = NULL;
  Facts *facts = recall (job, kernel);

  if (!facts->has_apertures && kernel->generation->apertures != LW_OFFSET_UNKNOWN)
    {
      batch = lw_batch_new (job, &(LwContext){ *thread, 0 }, LW_BATCH_READS);
      add_driver_words (batch, kernel->generation->apertures, 4);
      if (!lw_batch_run (batch, NULL))
        return FALSE;

      facts = recall (job, kernel);
      facts->has_apertures = TRUE;
      facts->apertures = (LwApertures){ get_aperture (batch, 0), get_aperture (batch, 2) };
    }

  *apertures = facts->apertures;
  return apertures->shared != 0 && apertures->local != 0;
}
