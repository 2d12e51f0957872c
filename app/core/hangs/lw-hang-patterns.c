/* Which blocks are alike, and whether a kernel is as it was. */

#include "core/hangs/lw-hang-analysis.h"

#include "core/gdb/lw-gdb-registers.h"

#define MAX_SAMPLED_THREADS 16

static int
compare_sets (gconstpointer first, gconstpointer second, gpointer block_dim)
{
  guint64 a = lw_dim3_flatten (((const LwLaneSet *) first)->threads.first.thread,
                               *(const LwDim3 *) block_dim);
  guint64 b = lw_dim3_flatten (((const LwLaneSet *) second)->threads.first.thread,
                               *(const LwDim3 *) block_dim);

  return (a > b) - (a < b);
}

/* Each block may have a flag of its own in global memory, and be at its own phase. */
static void
append_barrier (GString *text, const LwBarrier *barrier)
{
  g_string_append_printf (
      text, " %d %d %x %x %d %d %d %" G_GINT64_MODIFIER "x", barrier->kind, barrier->number,
      barrier->mask,
      barrier->address.space == LW_SPACE_SHARED ? (guint) barrier->address.offset : 0,
      barrier->expected, barrier->missing, barrier->missing_bytes, barrier->value);
}

/* The lanes of a warp part and meet again as they poll, so this goes by groups. */
static char *
dup_signature (const GArray *groups, gboolean has_running)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < groups->len; i++)
    {
      const LwThreadGroup *group = &g_array_index (groups, LwThreadGroup, i);

      if (group->barrier == NULL && !has_running)
        continue;
      g_string_append_printf (text, "\n%u,%u,%u %u %s %" G_GINT64_MODIFIER "x",
                              group->first.thread.x, group->first.thread.y, group->first.thread.z,
                              group->n_threads, group->label != NULL ? group->label : "",
                              group->pc);
      if (group->barrier != NULL)
        append_barrier (text, group->barrier);
    }
  return g_string_free (text, FALSE);
}

static void
add_text (GChecksum *state, char *text)
{
  g_checksum_update (state, (const guchar *) text, -1);
  g_free (text);
}

/* Only its registers tell a thread that is held at a barrier from one that keeps coming by. */
static void
add_registers (LwHangAnalysis *self, GChecksum *state, const LwFocus *thread)
{
  g_autoptr (GArray) registers = lw_gdb_read_registers (self->scope->job, thread, NULL);

  for (guint i = 0; registers != NULL && i < registers->len; i++)
    {
      const LwRegisterValue *value = &g_array_index (registers, LwRegisterValue, i);

      if (*value->name == 'R' && value->hex != NULL)
        add_text (state, g_strdup (value->hex));
    }
}

static void
add_state (LwHangAnalysis *self,
           GChecksum *state,
           const LwResidentBlock *block,
           const GArray *groups,
           guint *n_sampled)
{
  add_text (state, lw_dim3_to_string (block->index));
  add_text (state, dup_signature (groups, FALSE));
  for (guint i = 0; i < groups->len; i++)
    {
      const LwThreadGroup *group = &g_array_index (groups, LwThreadGroup, i);

      self->hang->is_blocked &= group->barrier != NULL || group->wait.kind != LW_WAIT_NONE;
      if (group->barrier == NULL)
        continue;
      add_text (state, g_strdup_printf ("%d %" G_GINT64_MODIFIER "x", group->barrier->parity,
                                        group->barrier->address.offset));
      if (!group->barrier->is_certain && lw_inferior_is_live (self->scope->inferior) &&
          (*n_sampled)++ < MAX_SAMPLED_THREADS)
        add_registers (self, state, &group->first);
    }
}

static LwBlockPattern *
block_pattern_new (GArray *groups)
{
  LwBlockPattern *self = g_new (LwBlockPattern, 1);

  *self = (LwBlockPattern){ g_array_new (FALSE, FALSE, sizeof (LwDim3)), g_array_ref (groups),
                            g_ptr_array_new () };
  return self;
}

/* Bytes that are missing are the likeliest cause of all else. */
static gboolean
lacks_only_bytes (const LwBlockPattern *self)
{
  const LwBarrier *barrier = g_array_index (self->groups, LwThreadGroup, 0).barrier;

  return barrier != NULL && barrier->kind == LW_BARRIER_KIND_MBARRIER && barrier->missing == 0;
}

static int
compare_patterns (gconstpointer first, gconstpointer second)
{
  const LwBlockPattern *a = *(LwBlockPattern *const *) first;
  const LwBlockPattern *b = *(LwBlockPattern *const *) second;

  return a->blocks->len != b->blocks->len ? (int) a->blocks->len - (int) b->blocks->len
                                          : lacks_only_bytes (b) - lacks_only_bytes (a);
}

/* Puts the rarest first. */
static void
rank_patterns (GPtrArray *patterns, guint n_blocks)
{
  const LwBlockPattern *commonest;

  g_ptr_array_sort (patterns, compare_patterns);
  commonest = g_ptr_array_index (patterns, patterns->len - 1);
  for (guint i = 0; i + 1 < patterns->len; i++)
    ((LwBlockPattern *) g_ptr_array_index (patterns, i))->is_odd =
        2 * commonest->blocks->len > n_blocks;
}

static void
add_barriers (LwBlockPattern *pattern, const GArray *groups, GHashTable *seen)
{
  for (guint i = 0; i < groups->len; i++)
    {
      gpointer barrier = (gpointer) g_array_index (groups, LwThreadGroup, i).barrier;

      if (barrier != NULL && g_hash_table_add (seen, barrier))
        g_ptr_array_add (pattern->barriers, barrier);
    }
}

void
lw_hang_analysis_find_patterns (LwHangAnalysis *self)
{
  g_autoptr (GHashTable) by_signature =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GChecksum) state = g_checksum_new (G_CHECKSUM_SHA1);
  LwHang *hang = self->hang;
  guint n_sampled = 0;

  hang->is_blocked = TRUE;
  for (guint i = 0; i < self->blocks->len; i++)
    {
      LwResidentBlock *block = g_ptr_array_index (self->blocks, i);
      g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (LwThreadGroup));
      g_autofree char *signature = NULL;
      LwBlockPattern *pattern;

      g_array_sort_with_data (block->sets, compare_sets, (gpointer) &self->kernel->block_dim);
      if (block->is_skipped)
        continue;
      lw_thread_groups_add (groups, self->kernel, block->sets, TRUE);
      lw_thread_groups_sort (groups, self->kernel_file);
      add_state (self, state, block, groups, &n_sampled);

      signature = dup_signature (groups, TRUE);
      pattern = g_hash_table_lookup (by_signature, signature);
      if (pattern == NULL)
        {
          pattern = block_pattern_new (groups);
          g_ptr_array_add (hang->patterns, pattern);
          g_hash_table_insert (by_signature, g_steal_pointer (&signature), pattern);
        }
      g_array_append_val (pattern->blocks, block->index);
      add_barriers (pattern, groups, seen);
    }

  hang->state = hang->n_skipped_blocks == 0 ? g_strdup (g_checksum_get_string (state)) : NULL;
  if (hang->barriers->len == 0)
    g_ptr_array_set_size (hang->patterns, 0);
  if (hang->patterns->len > 0)
    rank_patterns (hang->patterns, self->blocks->len - hang->n_skipped_blocks);
}
