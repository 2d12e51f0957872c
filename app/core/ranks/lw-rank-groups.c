#include "core/ranks/lw-rank-groups.h"

static void
group_free (gpointer data)
{
  LwRankGroup *self = data;

  g_ptr_array_unref (self->ranks);
  g_free (self);
}

static int
compare_groups (gconstpointer first, gconstpointer second)
{
  const LwRankGroup *a = *(LwRankGroup *const *) first;
  const LwRankGroup *b = *(LwRankGroup *const *) second;
  const LwRank *one = lw_rank_group_get_first (a);
  const LwRank *other = lw_rank_group_get_first (b);

  if (one->is_set_aside != other->is_set_aside)
    return one->is_set_aside - other->is_set_aside;
  if (a->ranks->len != b->ranks->len)
    return (int) a->ranks->len - (int) b->ranks->len;
  return other->has_failed - one->has_failed;
}

/* They are sorted. */
static void
mark_odd (GPtrArray *groups)
{
  guint n_compared = 0;
  guint n_ranks = 0;

  while (n_compared < groups->len &&
         !lw_rank_group_get_first (lw_rank_group_at (groups, n_compared))->is_set_aside)
    n_ranks += lw_rank_group_at (groups, n_compared++)->ranks->len;
  for (guint i = 0; i + 1 < n_compared; i++)
    lw_rank_group_at (groups, i)->is_odd =
        2 * lw_rank_group_at (groups, n_compared - 1)->ranks->len > n_ranks;
}

GPtrArray *
lw_rank_groups_new (const GPtrArray *ranks, LwRankKeyFunc dup_key, gpointer data)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *groups = g_ptr_array_new_with_free_func (group_free);

  for (guint i = 0; i < ranks->len; i++)
    {
      g_autofree char *key = dup_key (lw_rank_at (ranks, i), data);
      LwRankGroup *group;

      if (key == NULL)
        continue;
      group = g_hash_table_lookup (by_key, key);
      if (group == NULL)
        {
          group = g_new (LwRankGroup, 1);
          *group = (LwRankGroup){ lw_rank_array_new () };
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_key, g_steal_pointer (&key), group);
        }
      g_ptr_array_add (group->ranks, lw_rank_ref (lw_rank_at (ranks, i)));
    }

  g_ptr_array_sort (groups, compare_groups);
  mark_odd (groups);
  return groups;
}

char *
lw_rank_dup_key (const LwRank *rank, gpointer unused)
{
  /* Each node may have the sources in another folder. */
  g_autofree char *file = g_path_get_basename (rank->file != NULL ? rank->file : "");

  return g_strdup_printf ("%d %d %s:%d\n%s\n%s", rank->is_set_aside, rank->state, file, rank->line,
                          rank->detail != NULL ? rank->detail : "",
                          rank->key != NULL ? rank->key : "");
}
