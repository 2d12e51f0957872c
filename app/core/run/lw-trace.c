/* The messages of tracepoints. */

#include "core/run/lw-trace.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/inferior/lw-addin.h"
#include "core/values/lw-value.h"

typedef struct
{
  LwScope scope;
  char *format;
  const LwFocus *threads;
  char **messages;
} Trace;

/* Each {expression} becomes its value. A backslash takes the meaning from a brace. */
static void
fill_in (LwJob *job, guint index, gpointer data)
{
  Trace *trace = data;
  LwScope scope = trace->scope;
  GString *message = g_string_new (NULL);

  scope.context.focus = trace->threads[index];
  for (const char *c = trace->format; *c != '\0'; c++)
    {
      const char *end = *c == '{' ? strchr (c, '}') : NULL;

      if (end != NULL)
        {
          g_autofree char *expression = g_strndup (c + 1, (gsize) (end - c - 1));
          g_autoptr (LwValue) value = lw_evaluate (&scope, expression);

          g_string_append_printf (message, value->error != NULL ? "<%s>" : "%s", value->text);
          c = end;
        }
      else
        {
          c += *c == '\\' && (c[1] == '{' || c[1] == '}');
          g_string_append_c (message, *c);
        }
    }
  trace->messages[index] = g_string_free (message, FALSE);
}

static void
log_message (LwLog *log, const LwFrame *frame, const LwFocus *thread, const char *message)
{
  g_autofree char *block = lw_dim3_to_string (thread->block);
  g_autofree char *index = lw_dim3_to_string (thread->thread);

  if (thread->on_device)
    lw_log_add_at (log, LW_LOG_INFO, frame->file, frame->line, _ ("block %s thread %s: %s"), block,
                   index, message);
  else
    lw_log_add_at (log, LW_LOG_INFO, frame->file, frame->line, "%s", message);
}

static gboolean
log_warp (LwInferior *inferior, LwJob *job, Trace *trace, guint count)
{
  g_autoptr (LwView) view = lw_inferior_read_view (inferior, job, trace->threads, 0, NULL);
  g_auto (GStrv) messages = g_new0 (char *, count + 1);

  if (view == NULL)
    return FALSE;

  trace->messages = messages;
  lw_scope_init (&trace->scope, inferior, job, view);
  lw_job_for_each (job, count, fill_in, trace);
  lw_scope_clear (&trace->scope);
  lw_job_release_deferred (job);

  for (guint i = 0; i < count && !lw_job_is_cancelled (job); i++)
    log_message (lw_inferior_get_log (inferior), view->frame, &trace->threads[i], messages[i]);
  return TRUE;
}

void
lw_trace_log (LwInferior *inferior, LwJob *job, const char *format, const GArray *threads)
{
  g_autofree char *own_format = g_strdup (format);
  Trace trace = { .format = own_format };
  guint count;

  for (guint first = 0; first < threads->len; first += count)
    {
      trace.threads = &g_array_index (threads, LwFocus, first);
      for (count = 1; count < LW_WARP_SIZE && first + count < threads->len &&
                      lw_focus_same_block (trace.threads, trace.threads + count);)
        count++;
      if (!log_warp (inferior, job, &trace, count))
        break;
    }
}
