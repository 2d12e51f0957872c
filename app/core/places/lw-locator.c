#include "core/places/lw-locator-private.h"

#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/sass/lw-flow.h"

static GHashTable *
address_table_new (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
}

LwLocator *
lw_locator_new (LwGpuCode *code, GPtrArray *kernels)
{
  LwLocator *self = g_rc_box_new0 (LwLocator);

  self->code = lw_gpu_code_ref (code);
  self->kernels = g_ptr_array_ref (kernels);
  self->moved = g_array_new (FALSE, FALSE, sizeof (LwFocus));
  self->surroundings = address_table_new ();
  self->lines = address_table_new ();
  self->own_lines = address_table_new ();
  self->sites = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->arrivals =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  return self;
}

LwLocator *
lw_locator_ref (LwLocator *self)
{
  return g_rc_box_acquire (self);
}

static void
locator_clear (gpointer data)
{
  LwLocator *self = data;

  lw_gpu_code_unref (self->code);
  g_ptr_array_unref (self->kernels);
  g_array_unref (self->moved);
  g_hash_table_unref (self->surroundings);
  g_hash_table_unref (self->lines);
  g_hash_table_unref (self->own_lines);
  g_hash_table_unref (self->sites);
  g_hash_table_unref (self->arrivals);
}

void
lw_locator_unref (LwLocator *self)
{
  g_rc_box_release_full (self, locator_clear);
}

void
lw_locator_note_moved (LwLocator *self, const LwFocus *thread)
{
  g_array_append_vals (self->moved, thread, 1);
}

void
lw_locator_note_breakpoint (LwLocator *self, guint64 pc, const LwFocus *thread)
{
  self->breakpoint_pc = pc;
  self->trapped = *thread;
}

void
lw_locator_note_assert (LwLocator *self, guint64 pc, guint64 call)
{
  self->assert_pc = pc;
  self->assert_call = call;
}

guint
lw_locator_get_warp_index (LwLocator *self, const LwFocus *thread)
{
  const LwKernel *kernel = lw_kernels_find (self->kernels, thread->kernel);

  return kernel != NULL ? lw_warp_index_of (thread->thread, kernel->block_dim) % LW_WARP_SIZE : 0;
}

gboolean
lw_locator_has_moved (LwLocator *self, const LwFocus *thread)
{
  for (guint i = 0; i < self->moved->len; i++)
    {
      const LwFocus *other = &g_array_index (self->moved, LwFocus, i);

      if (lw_focus_same_block (other, thread) &&
          lw_locator_get_warp_index (self, other) == lw_locator_get_warp_index (self, thread))
        return TRUE;
    }
  return FALSE;
}

static LwCodeSection *
find_section (LwLocator *self, LwJob *job, guint64 pc)
{
  LwGpuModule *module = lw_gpu_code_find_module (self->code, job, NULL, pc);

  return module != NULL ? lw_cubin_find_code (module->cubin, pc) : NULL;
}

static guint64
find_barrier (const LwCodeSection *section, guint64 pc)
{
  for (guint64 address = pc - LW_INSTRUCTION_SIZE; lw_code_section_contains (section, address);
       address -= LW_INSTRUCTION_SIZE)
    {
      LwOpcode opcode = lw_code_section_get_opcode (section, address);

      if (opcode == LW_OPCODE_BARRIER)
        return address;
      if (opcode == LW_OPCODE_BRANCH || opcode == LW_OPCODE_MEMORY)
        break;
    }
  return 0;
}

LwSurroundings
lw_locator_look_at (LwLocator *self, LwJob *job, guint64 pc)
{
  const LwSurroundings *known = g_hash_table_lookup (self->surroundings, &pc);
  LwSurroundings found = { 0 };

  if (known != NULL)
    return *known;

  found.section = find_section (self, job, pc);
  if (found.section != NULL)
    {
      found.opcode = lw_code_section_get_opcode (found.section, pc);
      found.barrier = find_barrier (found.section, pc);
      found.is_in_kernel = pc - found.section->start < found.section->kernel_size;
    }
  if (!lw_job_is_cancelled (job))
    g_hash_table_insert (self->surroundings, g_memdup2 (&pc, sizeof pc),
                         g_memdup2 (&found, sizeof found));
  return found;
}

LwThreadSet
lw_thread_set_of_slot (const LwWarpSlot *slot)
{
  return (LwThreadSet){ lw_warp_slot_get_focus (slot),
                        (guint) __builtin_popcount (slot->active_mask), slot->pc,
                        slot->divergent_mask != 0 };
}

/* Threads at one PC need not have come by the same calls, but those of one warp nearly always do.
 */
static void
add_run (GArray *sets, const LwKernel *kernel, const LwThreadRun *run)
{
  for (guint first = run->first, end = first + run->count, count; first < end; first += count)
    {
      LwThreadSet set = { { .on_device = TRUE,
                            .kernel = kernel->id,
                            .block = run->block,
                            .thread = lw_dim3_unflatten (first, kernel->block_dim) },
                          .pc = run->pc };
      guint index = sets->len;

      set.n_threads = count = MIN (end - first, LW_WARP_SIZE - first % LW_WARP_SIZE);
      set.lanes = G_MAXUINT32 >> (LW_WARP_SIZE - count) << first % LW_WARP_SIZE;
      while (index > 0)
        {
          LwThreadSet *earlier = &g_array_index (sets, LwThreadSet, --index);

          if (!lw_focus_same_block (&earlier->first, &set.first) ||
              lw_warp_index_of (earlier->first.thread, kernel->block_dim) != first / LW_WARP_SIZE)
            break;
          if (earlier->pc == set.pc)
            {
              earlier->n_threads += count;
              earlier->lanes |= set.lanes;
              set.n_threads = 0;
            }
          else
            earlier->is_diverged = set.is_diverged = TRUE;
        }
      if (set.n_threads > 0)
        g_array_append_val (sets, set);
    }
}

GArray *
lw_locator_list_threads (
    LwLocator *self, LwJob *job, const LwKernel *kernel, int sm, GError **error)
{
  g_autoptr (GArray) runs = lw_gdb_list_thread_runs (job, kernel, sm, error);
  g_autoptr (GArray) sets = g_array_new (FALSE, FALSE, sizeof (LwThreadSet));

  if (runs == NULL)
    return NULL;

  for (guint i = 0; i < runs->len; i++)
    add_run (sets, kernel, &g_array_index (runs, LwThreadRun, i));
  lw_locator_find_waits (self, job, sets);
  return lw_job_check (job, error) ? g_steal_pointer (&sets) : NULL;
}

static void
add_other_warps (GArray *sets, LwJob *job, const LwWarp *warp)
{
  g_autoptr (GArray) slots = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));

  lw_gdb_list_block_warps (job, warp->kernel, warp->block, slots, NULL);
  for (guint i = 0; i < slots->len; i++)
    {
      LwThreadSet set = lw_thread_set_of_slot (&g_array_index (slots, LwWarpSlot, i));

      if (!lw_warp_contains (warp, &set.first))
        g_array_append_val (sets, set);
    }
}

void
lw_locator_read_warp (LwLocator *self, LwJob *job, LwWarp *warp)
{
  g_autoptr (GArray) sets = g_array_new (FALSE, FALSE, sizeof (LwThreadSet));
  guint set_of[LW_WARP_SIZE] = { 0 };
  gboolean is_behind_barrier = FALSE;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      LwThreadSet set = { lw_warp_get_lane_focus (warp, lane), .pc = warp->lanes[lane].pc };
      guint first = lw_warp_find_first_at_pc (warp, lane);

      set_of[lane] = first < lane ? set_of[first] : sets->len;
      if (warp->lanes[lane].exists && first == lane)
        g_array_append_val (sets, set);
    }

  for (guint i = 0; i < sets->len; i++)
    {
      LwThreadSet *set = &g_array_index (sets, LwThreadSet, i);

      set->is_diverged = sets->len > 1;
      is_behind_barrier |= lw_locator_look_at (self, job, set->pc).barrier != 0;
    }
  if (is_behind_barrier)
    add_other_warps (sets, job, warp);

  lw_locator_find_waits (self, job, sets);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (warp->lanes[lane].exists)
      warp->lanes[lane].wait = g_array_index (sets, LwThreadSet, set_of[lane]).wait;
}
