#include "core/gdb/lw-batch.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-backend-private.h"
#include "mi/lw-mi-quote.h"

static void
reply_free (gpointer reply)
{
  lw_mi_reply_clear (reply);
  g_free (reply);
}

LwBatch *
lw_batch_new (LwJob *job, const LwContext *context, LwBatchKind kind)
{
  LwBatch *self = g_new0 (LwBatch, 1);

  self->job = job;
  self->kind = kind;
  self->has_context = context != NULL;
  if (context != NULL)
    self->context = *context;
  self->commands = g_ptr_array_new_with_free_func (g_free);
  self->replies = g_ptr_array_new_with_free_func (reply_free);
  return self;
}

void
lw_batch_free (LwBatch *self)
{
  g_ptr_array_unref (self->commands);
  g_ptr_array_unref (self->replies);
  g_free (self->refusal);
  g_free (self);
}

const LwMiReply *
lw_batch_add (LwBatch *self, const char *format, ...)
{
  LwMiReply *reply = g_new0 (LwMiReply, 1);
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->commands, g_strdup_vprintf (format, arguments));
  va_end (arguments);

  g_ptr_array_add (self->replies, reply);
  return reply;
}

const LwMiReply *
lw_batch_add_quoted (LwBatch *self, const char *command, const char *format, ...)
{
  g_autofree char *text = NULL;
  g_autofree char *quoted = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  quoted = lw_mi_quote (text);
  return lw_batch_add (self, "%s %s", command, quoted);
}

gboolean
lw_batch_run (LwBatch *self, GError **error)
{
  LwQueue *queue = lw_backend_get_queue (lw_job_get_backend (self->job));

  if (!lw_job_is_cancelled (self->job) &&
      !lw_read_ahead_answer (lw_queue_get_read_ahead (queue), self))
    {
      lw_queue_push (queue, self);
      lw_fiber_wait (&self->waiter);
    }

  if (!lw_job_is_cancelled (self->job) && self->refusal == NULL)
    return TRUE;

  for (guint i = 0; i < self->replies->len; i++)
    {
      LwMiReply *reply = g_ptr_array_index (self->replies, i);

      lw_mi_reply_clear (reply);
      reply->error = g_strdup (self->refusal != NULL ? self->refusal : "Cancelled");
    }
  return lw_job_check (self->job, error) && lw_fail (error, LW_ERROR_CONTEXT, "%s", self->refusal);
}

void
lw_batch_post (LwBatch *self)
{
  LwJob *job = g_steal_pointer (&self->job);

  self->landed = (GDestroyNotify) lw_batch_free;
  self->landed_data = self;
  if (lw_job_is_cancelled (job) || self->commands->len == 0)
    lw_batch_free (self);
  else
    lw_queue_push (lw_backend_get_queue (lw_job_get_backend (job)), self);
}

char *
lw_batch_dup_key (const LwBatch *self)
{
  const LwFocus *thread = &self->context.focus;
  GString *key = g_string_new (NULL);

  if (self->has_context && thread->on_device)
    g_string_printf (key, "%d %u %u %u %u %u %u %d", thread->kernel, thread->block.x,
                     thread->block.y, thread->block.z, thread->thread.x, thread->thread.y,
                     thread->thread.z, self->context.frame);
  else if (self->has_context)
    g_string_printf (key, "%d %d", thread->host_thread, self->context.frame);

  for (guint i = 0; i < self->commands->len; i++)
    g_string_append (g_string_append_c (key, '\n'), g_ptr_array_index (self->commands, i));
  return g_string_free (key, FALSE);
}

gboolean
lw_batch_run_for (LwBatch *self, const LwMiReply *reply, GError **error)
{
  return lw_batch_run (self, error) && lw_reply_check (reply, error);
}

gboolean
lw_reply_check (const LwMiReply *reply, GError **error)
{
  static const struct
  {
    const char *words;
    LwError code;
    const char *message; /* NULL if the debugger's own is good */
  } kinds[] = {
    { "No symbol \"operator", LW_ERROR_FAILED,
      N_ ("The debugger has no such operator for this type. Use its members instead.") },
    /* cuda-gdb 12.4 tries to load Python for each of those. */
    { "Python integration disabled", LW_ERROR_FAILED,
      N_ ("Without Python, this debugger finds no such operator or method. Use the type’s members "
          "instead.") },
    { "No symbol", LW_ERROR_SCOPE, NULL },
    { "optimized out", LW_ERROR_NO_VALUE, N_ ("The variable has no value at this point.") },
    { "which is in register", LW_ERROR_NO_ADDRESS,
      N_ ("The variable is in a register, so it has no address.") },
    { "not located in memory", LW_ERROR_NO_ADDRESS,
      N_ ("The value is not in memory, so it has no address.") },
    { "isn't an lvalue", LW_ERROR_NO_ADDRESS,
      N_ ("The value is not in memory, so it has no address.") },
    { "failed to read", LW_ERROR_MEMORY, N_ ("The GPU memory at that address cannot be read.") },
    { "not available in this corefile", LW_ERROR_MEMORY,
      N_ ("The dump does not hold that memory.") },
    /* Managed memory, to cuda-gdb 12.4. */
    { "storage specifier (read) 0x20000", LW_ERROR_MEMORY,
      N_ ("The dump does not hold that memory.") },
    { "Cannot access memory", LW_ERROR_MEMORY, NULL },
    { "may-call-functions", LW_ERROR_SIDE_EFFECT,
      N_ ("This expression calls a function, so it is not evaluated automatically.") },
    { "Writing to memory is not allowed", LW_ERROR_SIDE_EFFECT,
      N_ ("This expression changes the program, so it is not evaluated automatically.") },
    { "syntax error", LW_ERROR_SYNTAX, NULL },
  };

  if (reply->error == NULL)
    return TRUE;

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (strstr (reply->error, kinds[i].words) != NULL)
      return lw_fail (error, kinds[i].code, "%s",
                      kinds[i].message != NULL ? _ (kinds[i].message) : reply->error);
  return lw_fail (error, LW_ERROR_FAILED, "%s", reply->error);
}

gboolean
lw_reply_get_word (const LwMiReply *reply, guint32 *value)
{
  const char *text = lw_mi_get_string (reply->results, "value");
  char *end = NULL;

  if (text != NULL)
    *value = (guint32) g_ascii_strtoll (text, &end, 0);
  return text != NULL && end != text && *end == '\0';
}
