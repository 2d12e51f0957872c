#include "core/gdb/lw-gdb-console.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-backend-private.h"
#include "core/gdb/lw-gdb-launch.h"

#define TIME_LIMIT_SECONDS 10

typedef struct
{
  LwBackend *backend;
  LwConsoleResult *result;
  guint limit_source;
} Watch;

void
lw_console_result_clear (LwConsoleResult *self)
{
  g_clear_pointer (&self->output, g_free);
  g_clear_pointer (&self->error, g_free);
}

gboolean
lw_gdb_is_between_commands (LwBackend *backend)
{
  return lw_mi_process_is_between_commands (lw_backend_get_process (backend));
}

static gboolean
on_time_limit (gpointer data)
{
  Watch *watch = data;

  watch->result->timed_out = TRUE;
  lw_gdb_interrupt_command (watch->backend);
  return G_SOURCE_CONTINUE;
}

static void
on_record (Watch *watch, const LwMiRecord *record)
{
  if (record->kind == LW_MI_EXEC && g_str_equal (record->text, "stopped"))
    watch->result->has_moved = TRUE;
}

/* The debugger would read the rest of a block from its input, which is ours, so several lines go
 * in as a file. Returns its descriptor, or -1. */
static int
store_block (const char *text)
{
  int fd = memfd_create ("commands", MFD_CLOEXEC);

  if (fd >= 0 && write (fd, text, strlen (text)) != (gssize) strlen (text))
    {
      close (fd);
      return -1;
    }
  return fd;
}

static gboolean
run_watched (LwBatch *batch, LwConsoleResult *result, GError **error)
{
  Watch watch = { lw_job_get_backend (batch->job), result, 0 };
  LwMiProcess *process = lw_backend_get_process (watch.backend);
  gboolean ran;

  watch.limit_source = g_timeout_add (TIME_LIMIT_SECONDS * 1000, on_time_limit, &watch);
  g_signal_connect_swapped (process, "record", G_CALLBACK (on_record), &watch);
  ran = lw_batch_run (batch, error);
  g_signal_handlers_disconnect_by_data (process, &watch);
  g_source_remove (watch.limit_source);
  return ran;
}

gboolean
lw_gdb_run_commands (LwJob *job,
                     const LwContext *context,
                     const GPtrArray *style,
                     const char *text,
                     LwConsoleResult *result)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_ASSIGNS);
  gboolean is_block = strchr (text, '\n') != NULL;
  int block = is_block ? store_block (text) : -1;
  g_autoptr (GError) error = NULL;
  const LwMiReply *reply;
  const LwMiReply *frame;
  const LwMiReply *lane;
  const LwMiReply *thread;

  if (is_block && block < 0)
    {
      result->error = g_strdup (g_strerror (errno));
      return TRUE;
    }

  lw_batch_add (batch, "-gdb-set print frame-arguments scalars");
  for (guint i = 0; i < style->len; i++)
    lw_batch_add_console (batch, "%s", (const char *) g_ptr_array_index (style, i));
  reply = is_block ? lw_batch_add_console (batch, "source /proc/%d/fd/%d", getpid (), block)
                   : lw_batch_add_console (batch, "%s", text);
  lw_gdb_add_settings (batch);
  frame = lw_batch_add (batch, "-stack-info-frame");
  lane = lw_batch_add (batch, LW_GDB_FOCUS_QUERY);
  thread = lw_batch_add (batch, "-thread-list-ids");

  run_watched (batch, result, &error);
  if (block >= 0)
    close (block);

  result->output = lw_text_for_display (reply->console);
  result->error = g_strdup (reply->error);
  result->context.frame = lw_mi_get_int (lw_mi_get (frame->results, "frame"), "level", 0);
  if (!lw_gdb_parse_focus_query (lane, &result->context.focus))
    result->context.focus =
        (LwFocus){ .host_thread = lw_mi_get_int (thread->results, "current-thread-id", 0) };
  if (error != NULL)
    result->context = *context;
  return !lw_job_is_cancelled (job);
}

GStrv
lw_gdb_complete (LwJob *job, const LwContext *context, const char *line, char **common)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();
  const LwMiReply *reply = lw_batch_add_quoted (batch, "-complete", "%s", line);
  const LwMiValue *matches;
  const char *start;

  lw_batch_run (batch, NULL);
  matches = lw_mi_get (reply->results, "matches");
  for (guint i = 0; i < lw_mi_length (matches); i++)
    if (lw_mi_nth (matches, i)->text != NULL)
      g_strv_builder_add (lines, lw_mi_nth (matches, i)->text);
  start = lw_mi_get_string (reply->results, "completion");
  *common = start != NULL ? lw_text_for_display (start) : NULL;
  return g_strv_builder_end (lines);
}
