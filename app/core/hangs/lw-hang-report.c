/* A hang as text and as JSON. The keys are a public interface. */

#include "core/hangs/lw-hang.h"

#include <glib/gi18n.h>

#define MAX_DESCRIBED_PATTERNS 3

char *
lw_block_pattern_describe (const LwBlockPattern *self)
{
  g_autofree char *first = lw_dim3_to_string (g_array_index (self->blocks, LwDim3, 0));
  guint count = self->blocks->len;

  return count == 1 ? g_strdup_printf (_ ("block %s"), first)
                    : g_strdup_printf (
                          ngettext ("each of %u block like %s", "each of %u blocks like %s", count),
                          count, first);
}

gboolean
lw_hang_shows_pattern (const LwHang *self, guint index)
{
  return index + 1 < MAX_DESCRIBED_PATTERNS || index + 1 == self->patterns->len;
}

char *
lw_hang_describe_other_patterns (const LwHang *self)
{
  guint count = 0;

  for (guint i = 0; i < self->patterns->len; i++)
    if (!lw_hang_shows_pattern (self, i))
      count += ((const LwBlockPattern *) g_ptr_array_index (self->patterns, i))->blocks->len;
  return count > 0 ? g_strdup_printf (ngettext ("%u more block waits in another way",
                                                "%u more blocks wait in other ways", count),
                                      count)
                   : NULL;
}

/* Blocks that only wait at __syncthreads() are told best all at once, by line. */
static gboolean
goes_by_blocks (const LwHang *self)
{
  for (guint i = 0; i < self->barriers->len; i++)
    {
      const LwBarrier *barrier = g_ptr_array_index (self->barriers, i);

      if (barrier->kind != LW_BARRIER_KIND_BLOCK || barrier->number != 0)
        return TRUE;
    }
  return FALSE;
}

/* Takes @sentence, which may be NULL. */
static void
add_line (GPtrArray *lines, char *sentence)
{
  if (sentence != NULL && !g_ptr_array_find_with_equal_func (lines, sentence, g_str_equal, NULL))
    g_ptr_array_add (lines, g_steal_pointer (&sentence));
  g_free (sentence);
}

static char *
join_lines (GPtrArray *lines)
{
  g_ptr_array_add (lines, NULL);
  return lines->len > 1 ? g_strjoinv ("\n", (GStrv) lines->pdata) : NULL;
}

static char *
describe_waits (const LwBlockPattern *pattern)
{
  g_autofree char *groups = lw_thread_groups_describe (pattern->groups);
  g_autoptr (GPtrArray) clauses = g_ptr_array_new_with_free_func (g_free);

  add_line (clauses, g_steal_pointer (&groups));
  for (guint i = 0; i < pattern->groups->len; i++)
    {
      const LwBarrier *barrier = g_array_index (pattern->groups, LwThreadGroup, i).barrier;

      add_line (clauses, barrier != NULL ? lw_barrier_describe_exited (barrier) : NULL);
    }
  g_ptr_array_add (clauses, NULL);
  return g_strjoinv ("; ", (GStrv) clauses->pdata);
}

char *
lw_hang_dup_summary (const LwHang *self)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  if (!goes_by_blocks (self))
    return lw_thread_groups_describe (self->groups);
  if (lw_dim3_volume (self->grid_dim) == 1)
    return describe_waits (g_ptr_array_index (self->patterns, 0));

  for (guint i = 0; i < self->patterns->len; i++)
    if (lw_hang_shows_pattern (self, i))
      {
        const LwBlockPattern *pattern = g_ptr_array_index (self->patterns, i);
        g_autofree char *blocks = lw_block_pattern_describe (pattern);
        g_autofree char *waits = describe_waits (pattern);

        add_line (lines,
                  g_strdup_printf (pattern->is_odd ? _ ("In %s, unlike most, %s") : _ ("In %s, %s"),
                                   blocks, waits));
      }
  add_line (lines, lw_hang_describe_other_patterns (self));
  return join_lines (lines);
}

char *
lw_hang_dup_notes (const LwHang *self)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  guint n_sampled = self->n_sampled_warps;
  guint n_skipped = self->n_skipped_blocks;

  for (guint i = 0; i < self->barriers->len; i++)
    add_line (
        lines,
        g_strdup (((const LwBarrier *) g_ptr_array_index (self->barriers, i))->unknown_because));
  if (n_sampled > 0)
    add_line (lines,
              g_strdup_printf (ngettext ("In %u warp, only the first and the last lane were "
                                         "examined.",
                                         "In %u warps, only the first and the last lane were "
                                         "examined.",
                                         n_sampled),
                               n_sampled));
  if (n_skipped > 0)
    add_line (lines, g_strdup_printf (ngettext ("What %u more block waits on was not examined.",
                                                "What %u more blocks wait on was not examined.",
                                                n_skipped),
                                      n_skipped));
  return join_lines (lines);
}

const char *
lw_hang_get_verdict (const LwHang *self)
{
  switch (self->verdict)
    {
    case LW_HANG_CONFIRMED:
      return _ ("It hangs: every thread waits just as it did at the last look. Only the host, "
                "another kernel or a time limit of its own can still release it.");
    case LW_HANG_BUSY:
      return _ ("It is not deadlocked: some threads are running, though no wait has changed since "
                "the last look. They are slow, or in an endless loop.");
    case LW_HANG_REFUTED:
      return _ (
          "It is making progress: its blocks or their waits have changed since the last look.");
    default:
      return NULL;
    }
}

static void
add_groups (JsonBuilder *builder, const LwHang *self)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "where"));
  for (guint i = 0; self != NULL && i < self->groups->len; i++)
    {
      const LwThreadGroup *group = &g_array_index (self->groups, LwThreadGroup, i);

      lw_json_add_place (json_builder_begin_object (builder), group->file, group->line);
      lw_json_add_int (builder, "threads", group->n_threads);
      lw_json_add_boolean (builder, "at_barrier", group->wait.address != 0);
      if (group->wait.kind != LW_WAIT_NONE)
        lw_json_add_string (builder, "waiting", lw_wait_get_name (&group->wait));
      if (group->wait.barrier != 0)
        lw_json_add_int (builder, "barrier", group->wait.barrier);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
add_barriers (JsonBuilder *builder, const LwHang *self, const char *name, gboolean are_flags)
{
  json_builder_begin_array (json_builder_set_member_name (builder, name));
  for (guint i = 0; self != NULL && i < self->patterns->len; i++)
    {
      const GPtrArray *barriers =
          ((LwBlockPattern *) g_ptr_array_index (self->patterns, i))->barriers;

      for (guint j = 0; j < barriers->len; j++)
        {
          const LwBarrier *barrier = g_ptr_array_index (barriers, j);

          if ((barrier->kind >= LW_BARRIER_KIND_FLAG) != are_flags)
            continue;
          lw_barrier_describe (barrier, json_builder_begin_object (builder));
          json_builder_end_object (builder);
        }
    }
  json_builder_end_array (builder);
}

static void
add_patterns (JsonBuilder *builder, const LwHang *self)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "blocks"));
  for (guint i = 0; self != NULL && i < self->patterns->len; i++)
    {
      const LwBlockPattern *pattern = g_ptr_array_index (self->patterns, i);
      g_autofree char *first = lw_dim3_to_string (g_array_index (pattern->blocks, LwDim3, 0));
      g_autofree char *text = describe_waits (pattern);

      lw_json_add_string (json_builder_begin_object (builder), "first", first);
      lw_json_add_int (builder, "count", pattern->blocks->len);
      lw_json_add_boolean (builder, "odd", pattern->is_odd);
      lw_json_add_string (builder, "text", text);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

void
lw_hang_describe (const LwHang *self, JsonBuilder *builder)
{
  static const char *const verdicts[] = { NULL, "hung", "busy", "progressing" };

  add_groups (builder, self);
  add_barriers (builder, self, "waits", FALSE);
  add_barriers (builder, self, "polls", TRUE);
  add_patterns (builder, self);
  lw_json_add_string (builder, "second_look", self != NULL ? verdicts[self->verdict] : NULL);
}
