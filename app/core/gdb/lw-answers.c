#include "core/gdb/lw-answers.h"

#include "core/gdb/lw-backend-private.h"

#define MAX_ANSWERS 128

GHashTable *
lw_answers_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                (GDestroyNotify) lw_mi_value_unref);
}

static char *
make_key (const LwFocus *thread, const char *command)
{
  if (thread == NULL)
    return g_strdup (command);
  return g_strdup_printf ("%d %u %u %u %u %u %u %s", thread->kernel, thread->block.x,
                          thread->block.y, thread->block.z, thread->thread.x, thread->thread.y,
                          thread->thread.z, command);
}

LwMiValue *
lw_gdb_ask_once (LwJob *job, const LwFocus *thread, const char *command, GError **error)
{
  /* If the program changes meanwhile, the queue starts another table, and this one goes. */
  g_autoptr (GHashTable) answers =
      g_hash_table_ref (lw_queue_get_answers (lw_backend_get_queue (lw_job_get_backend (job))));
  g_autofree char *key = make_key (thread, command);
  LwMiValue *results = g_hash_table_lookup (answers, key);
  g_autoptr (LwBatch) batch = NULL;
  const LwMiReply *reply;

  if (results != NULL)
    return lw_job_check (job, error) ? lw_mi_value_ref (results) : NULL;

  batch = lw_batch_new (job, thread != NULL ? &(LwContext){ *thread, 0 } : NULL, LW_BATCH_READS);
  reply = lw_batch_add (batch, "%s", command);
  if (!lw_batch_run_for (batch, reply, error))
    return NULL;

  results = reply->results != NULL ? lw_mi_value_ref (reply->results) : g_new0 (LwMiValue, 1);
  if (lw_job_get_priority (job) > LW_PRIORITY_VISIBLE)
    return results;

  if (g_hash_table_size (answers) >= MAX_ANSWERS)
    g_hash_table_remove_all (answers);
  g_hash_table_insert (answers, g_steal_pointer (&key), lw_mi_value_ref (results));
  return results;
}
