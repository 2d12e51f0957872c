#include "core/gdb/lw-gdb-threads.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-batch.h"

static void
thread_free (gpointer data)
{
  LwHostThread *thread = data;

  g_free (thread->name);
  lw_frame_free (thread->top);
  g_clear_pointer (&thread->own, lw_frame_free);
  g_free (thread);
}

/* From "Thread 0x7ffff7d85740 (LWP 812)", "process 812" or, from a server, "Thread 810.812". */
static int
parse_system_id (const char *target_id)
{
  static const char *const prefixes[] = { "LWP ", "process ", "." };

  for (guint i = 0; target_id != NULL && i < G_N_ELEMENTS (prefixes); i++)
    if (strstr (target_id, prefixes[i]) != NULL)
      return (int) g_ascii_strtoll (strstr (target_id, prefixes[i]) + strlen (prefixes[i]), NULL,
                                    10);
  return 0;
}

/* Of LwHostThread. It is asked from the host: with the focus on the GPU, cuda-gdb gives the
 * kernel's frame as that of the current host thread. */
GPtrArray *
lw_gdb_list_host_threads (LwJob *job, GError **error)
{
  LwContext host = { .focus.host_thread = lw_gdb_get_current_host_thread (job) };
  g_autoptr (LwBatch) batch = lw_batch_new (job, &host, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-thread-info");
  const LwMiValue *items;
  GPtrArray *threads;

  if (!lw_batch_run_for (batch, reply, error))
    return NULL;

  items = lw_mi_get (reply->results, "threads");
  threads = g_ptr_array_new_with_free_func (thread_free);
  for (guint i = 0; i < lw_mi_length (items); i++)
    {
      const LwMiValue *item = lw_mi_nth (items, i);
      LwHostThread *thread = g_new0 (LwHostThread, 1);

      thread->id = lw_mi_get_int (item, "id", 0);
      thread->system_id = parse_system_id (lw_mi_get_string (item, "target-id"));
      thread->name = lw_text_for_display (lw_mi_get_string (item, "name"));
      thread->top = lw_gdb_parse_frame (lw_mi_get (item, "frame"));
      g_ptr_array_add (threads, thread);
    }
  return threads;
}
