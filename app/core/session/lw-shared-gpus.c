/* A rank's contexts tell which GPUs it uses, but only at a stop, and a hang can come before that.
 * So ranks also count as sharing when more of them load the driver than they have GPUs. */

#include "core/session/lw-shared-gpus.h"

#include <glib/gi18n.h>

static GPtrArray *
add_user (GHashTable *users, LwLiveRank *rank, const char *gpus)
{
  g_autofree char *key = g_strdup_printf ("%s\n%s", rank->greeting->host, gpus);
  GPtrArray *ranks = g_hash_table_lookup (users, key);

  if (ranks == NULL)
    g_hash_table_insert (users, g_steal_pointer (&key), ranks = g_ptr_array_new ());
  g_ptr_array_add (ranks, rank);
  return ranks;
}

/* Adds to @sharing those that @rank shares with, and itself if there are any. */
static void
find_sharers (GHashTable *users, LwLiveRank *rank, GHashTable *sharing)
{
  g_autofree char *visible = g_strjoinv (",", rank->greeting->gpus);
  g_autofree char **used = (char **) g_hash_table_get_keys_as_array (rank->used_gpus, NULL);
  GPtrArray *ranks = add_user (users, rank, visible);
  gboolean is_shared = *visible != '\0' && ranks->len > g_strv_length (rank->greeting->gpus);

  for (char **gpu = used; *gpu != NULL && !is_shared; gpu++)
    is_shared = (ranks = add_user (users, rank, *gpu))->len > 1;
  for (guint i = 0; is_shared && i < ranks->len; i++)
    g_hash_table_add (sharing, ranks->pdata[i]);
}

char *
lw_shared_gpus_explain (const GPtrArray *ranks)
{
  g_autoptr (GHashTable) users =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) sharing = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) named = g_ptr_array_new ();
  g_autofree char *names = NULL;

  for (guint i = 0; i < ranks->len; i++)
    if (lw_live_rank_at (ranks, i)->has_driver)
      find_sharers (users, lw_live_rank_at (ranks, i), sharing);
  for (guint i = 0; i < ranks->len; i++)
    if (g_hash_table_contains (sharing, ranks->pdata[i]))
      g_ptr_array_add (named, ranks->pdata[i]);

  if ((names = lw_live_ranks_describe (named, NULL)) == NULL)
    return NULL;
  return g_strdup_printf (_ ("A GPU is shared among %s, so their debuggers can hang each other. "
                             "Give each rank its own GPU, or debug fewer ranks."),
                          names);
}
