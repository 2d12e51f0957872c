#include "core/hangs/lw-hang-analysis.h"

#include "core/gdb/lw-gdb-kernel.h"

static GHashTable *
readings_new (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
}

static void
resident_block_free (gpointer data)
{
  LwResidentBlock *self = data;

  g_array_unref (self->sets);
  g_hash_table_unref (self->shared);
  g_free (self);
}

static void
block_pattern_free (gpointer data)
{
  LwBlockPattern *self = data;

  g_array_unref (self->blocks);
  g_array_unref (self->groups);
  g_ptr_array_unref (self->barriers);
  g_free (self);
}

static GPtrArray *
split_into_blocks (const GArray *sets)
{
  GPtrArray *blocks = g_ptr_array_new_with_free_func (resident_block_free);
  LwResidentBlock *block = NULL;

  for (guint i = 0; i < sets->len; i++)
    {
      LwLaneSet set = { g_array_index (sets, LwThreadSet, i) };

      if (block == NULL || !lw_dim3_equal (block->index, set.threads.first.block))
        {
          block = g_new (LwResidentBlock, 1);
          *block = (LwResidentBlock){ set.threads.first.block,
                                      g_array_new (FALSE, FALSE, sizeof set), readings_new () };
          g_ptr_array_add (blocks, block);
        }
      g_array_append_val (block->sets, set);
    }
  return blocks;
}

static void
analyse (LwHangAnalysis *self, const LwFocus *thread)
{
  g_autoptr (GHashTable) global = readings_new ();
  g_autoptr (GHashTable) constants = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  self->global = global;
  self->constants = constants;
  lw_gdb_get_cluster_dim (self->scope->job, self->kernel, thread, &self->cluster_dim);
  lw_hang_analysis_find_polls (self);
  lw_hang_analysis_find_grid_barrier (self);
  lw_hang_analysis_find_barriers (self);
  lw_hang_analysis_find_cluster_barriers (self);
  lw_hang_analysis_find_sources (self);
  lw_hang_analysis_find_patterns (self);
}

LwHang *
lw_hang_new (const LwScope *scope, const LwKernel *kernel, GError **error)
{
  LwLocator *locator = scope->view->locator;
  g_autoptr (GArray) sets = lw_locator_list_threads (locator, scope->job, kernel, -1, error);
  g_autoptr (LwHang) self = g_rc_box_new0 (LwHang);
  g_autoptr (GPtrArray) blocks = NULL;
  const LwFocus *thread;
  const char *kernel_file;

  *self = (LwHang){ kernel->grid_dim, g_array_new (FALSE, FALSE, sizeof (LwThreadGroup)),
                    g_ptr_array_new_with_free_func ((GDestroyNotify) lw_barrier_free),
                    g_ptr_array_new_with_free_func (block_pattern_free) };
  if (sets == NULL || sets->len == 0)
    return sets != NULL ? g_steal_pointer (&self) : NULL;

  lw_locator_find_lines (locator, scope->job, sets, LW_CALLERS_ALL);
  thread = &g_array_index (sets, LwThreadSet, 0).first;
  kernel_file = lw_locator_find_kernel_file (locator, scope->job, thread);
  blocks = split_into_blocks (sets);
  if (kernel->generation->is_known)
    analyse (&(LwHangAnalysis){ scope, kernel, self, blocks, kernel_file }, thread);

  for (guint i = 0; i < blocks->len; i++)
    lw_thread_groups_add (self->groups, kernel,
                          ((LwResidentBlock *) g_ptr_array_index (blocks, i))->sets, FALSE);
  lw_thread_groups_sort (self->groups, kernel_file);
  return lw_job_check (scope->job, error) ? g_steal_pointer (&self) : NULL;
}

LwHang *
lw_hang_ref (LwHang *self)
{
  return g_rc_box_acquire (self);
}

static void
hang_clear (gpointer data)
{
  LwHang *self = data;

  g_array_unref (self->groups);
  g_ptr_array_unref (self->patterns);
  g_ptr_array_unref (self->barriers);
  g_free (self->state);
}

void
lw_hang_unref (LwHang *self)
{
  g_rc_box_release_full (self, hang_clear);
}

void
lw_hang_compare (LwHang *self, const LwHang *earlier)
{
  if (self->state == NULL || earlier->state == NULL)
    self->verdict = LW_HANG_UNCONFIRMED;
  else if (!g_str_equal (self->state, earlier->state))
    self->verdict = LW_HANG_REFUTED;
  else
    self->verdict = self->is_blocked ? LW_HANG_CONFIRMED : LW_HANG_BUSY;
}
