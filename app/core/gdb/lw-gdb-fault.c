#include "core/gdb/lw-gdb-fault.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-stack.h"

guint64
lw_gdb_get_error_pc (LwJob *job, const LwFocus *focus)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *focus, 0 }, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_evaluation (batch, "$errorpc");

  return lw_batch_run_for (batch, reply, NULL) ? lw_mi_get_address (reply->results, "value") : 0;
}

gboolean
lw_gdb_read_words (LwJob *job, const LwFocus *focus, LwWord *words, guint n_words, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *focus, 0 }, LW_BATCH_READS);

  for (guint i = 0; i < n_words; i++)
    lw_batch_add_evaluation (batch, "$%s", words[i].name);
  if (!lw_batch_run (batch, error))
    return FALSE;

  for (guint i = 0; i < n_words; i++)
    words[i].is_known = lw_reply_get_word (g_ptr_array_index (batch->replies, i), &words[i].value);
  return TRUE;
}

void
lw_gdb_list_return_addresses (LwJob *job, const LwFocus *focus, int n_frames, GArray *addresses)
{
  g_autoptr (GPtrArray) frames = lw_gdb_list_frames (job, focus, 0, n_frames, NULL);

  for (guint i = frames != NULL ? frames->len : 0; i > 1; i--)
    {
      guint64 pc = ((const LwFrame *) g_ptr_array_index (frames, i - 1))->pc;

      /* An inlined call has a frame, and no address of its own. */
      if (pc != ((const LwFrame *) g_ptr_array_index (frames, i - 2))->pc)
        g_array_append_val (addresses, pc);
    }
}

static gboolean
get_thread_index (const LwMiValue *row,
                  const char *block_name,
                  const char *thread_name,
                  const LwKernel *kernel,
                  guint64 *index)
{
  LwDim3 block;
  LwDim3 thread;

  if (!lw_dim3_parse (lw_mi_get_string (row, block_name), &block, NULL) ||
      !lw_dim3_parse (lw_mi_get_string (row, thread_name), &thread, NULL))
    return FALSE;
  *index = lw_dim3_flatten (block, kernel->grid_dim) * lw_dim3_volume (kernel->block_dim) +
           lw_dim3_flatten (thread, kernel->block_dim);
  return TRUE;
}

/* A row can span blocks. FALSE if its ends and its count do not agree. */
static gboolean
add_runs (GArray *runs, const LwMiValue *row, const LwKernel *kernel)
{
  guint64 block_size = lw_dim3_volume (kernel->block_dim);
  LwThreadRun run = { .pc = lw_mi_get_address (row, "virtual_pc") };
  guint64 from;
  guint64 to;

  if (block_size == 0 ||
      !get_thread_index (row, "from_blockIdx", "from_threadIdx", kernel, &from) ||
      !get_thread_index (row, "to_blockIdx", "to_threadIdx", kernel, &to) ||
      to - from + 1 != (guint64) lw_mi_get_int (row, "count", 0))
    return FALSE;

  for (; from <= to; from += run.count)
    {
      run.block = lw_dim3_unflatten (from / block_size, kernel->grid_dim);
      run.first = (guint) (from % block_size);
      run.count = (guint) MIN (block_size - run.first, to - from + 1);
      g_array_append_val (runs, run);
    }
  return TRUE;
}

GArray *
lw_gdb_list_thread_runs (LwJob *job, const LwKernel *kernel, int sm, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply =
      sm < 0 ? lw_batch_add_quoted (batch, "-cuda-info-threads", "kernel %d", kernel->id)
             : lw_batch_add_quoted (batch, "-cuda-info-threads", "device %d sm %d kernel %d",
                                    kernel->device, sm, kernel->id);
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (LwThreadRun));
  const LwMiValue *rows;

  if (!lw_batch_run_for (batch, reply, error))
    return NULL;

  rows = lw_mi_get (lw_mi_nth (reply->results, 0), "body");
  for (guint i = 0; i < lw_mi_length (rows); i++)
    if (!add_runs (runs, lw_mi_nth (rows, i), kernel))
      {
        lw_fail (error, LW_ERROR_FAILED,
                 _ ("The debugger’s list of the threads of %s is inconsistent."), kernel->name);
        return NULL;
      }
  return g_steal_pointer (&runs);
}
