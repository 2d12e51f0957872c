#include "core/gdb/lw-answers.h"

#include "core/gdb/lw-backend-private.h"

#define MAX_ANSWERS 1024

typedef struct
{
  GArray *replies; /* of LwMiReply; empty until a batch has been answered */
  gboolean has_failure;
  LwFiberLock lock;
} Answer;

static void
answer_clear (gpointer self)
{
  g_array_unref (((Answer *) self)->replies);
}

static void
answer_unref (Answer *self)
{
  g_rc_box_release_full (self, answer_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Answer, answer_unref)

GHashTable *
lw_answers_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) answer_unref);
}

/* Takes @key. */
static Answer *
add_answer (GHashTable *answers, char *key)
{
  Answer *self = g_rc_box_new0 (Answer);

  self->replies = g_array_new (FALSE, FALSE, sizeof (LwMiReply));
  g_array_set_clear_func (self->replies, (GDestroyNotify) lw_mi_reply_clear);
  if (g_hash_table_size (answers) >= MAX_ANSWERS)
    g_hash_table_remove_all (answers);
  g_hash_table_insert (answers, key, self);
  return self;
}

static gboolean
fill_answer (Answer *self, LwBatch *batch, GError **error)
{
  if (!lw_batch_run (batch, error))
    return FALSE;

  for (guint i = 0; i < batch->replies->len; i++)
    {
      LwMiReply reply = lw_mi_reply_copy (g_ptr_array_index (batch->replies, i));

      self->has_failure |= reply.error != NULL;
      g_array_append_val (self->replies, reply);
    }
  return TRUE;
}

static gboolean
take_answer (Answer *self, LwBatch *batch, GError **error)
{
  if (lw_job_is_cancelled (batch->job))
    return lw_batch_run (batch, error);

  for (guint i = 0; i < batch->replies->len; i++)
    *(LwMiReply *) g_ptr_array_index (batch->replies, i) =
        lw_mi_reply_copy (&g_array_index (self->replies, LwMiReply, i));
  return TRUE;
}

gboolean
lw_batch_run_once (LwBatch *self, GError **error)
{
  LwPriority priority = lw_job_get_priority (self->job);
  GHashTable *answers =
      lw_queue_get_answers (lw_backend_get_queue (lw_job_get_backend (self->job)));
  g_autofree char *key = lw_batch_dup_key (self);
  Answer *known = g_hash_table_lookup (answers, key);
  g_autoptr (Answer) answer = NULL;
  gboolean ok;

  if (known != NULL && known->has_failure)
    known = NULL;
  if (known != NULL && known->replies->len > 0)
    return take_answer (known, self, error);
  /* Run control waits for nobody. */
  if (priority > LW_PRIORITY_VISIBLE || (known != NULL && priority == LW_PRIORITY_CONTROL))
    return lw_batch_run (self, error);

  /* If the program changes meanwhile, the queue starts another table, and this answer goes. */
  answer = g_rc_box_acquire (known != NULL ? known : add_answer (answers, g_steal_pointer (&key)));
  lw_job_lock (self->job, &answer->lock);
  ok = (answer->replies->len > 0 ? take_answer : fill_answer) (answer, self, error);
  lw_job_unlock (self->job, &answer->lock);
  return ok;
}

LwMiValue *
lw_gdb_ask_once (LwJob *job, const LwContext *context, const char *command, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "%s", command);

  if (!lw_batch_run_once (batch, error) || !lw_reply_check (reply, error))
    return NULL;
  return reply->results != NULL ? lw_mi_value_ref (reply->results) : g_new0 (LwMiValue, 1);
}
