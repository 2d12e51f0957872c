#include "core/system/lw-tool.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"

#define TIME_LIMIT_SECONDS 15
#define MAX_OUTPUT_SIZE 131072
#define CHECK_MSEC 20

typedef struct
{
  GCancellable *callers;
  GCancellable *stop;
  gint64 deadline;
} Limit;

/* The caller's cancellable is polled: cancelled from another thread, GLib's sources can leak. */
static gboolean
check_limit (gpointer data)
{
  Limit *limit = data;

  if (g_cancellable_is_cancelled (limit->callers) || g_get_monotonic_time () >= limit->deadline)
    g_cancellable_cancel (limit->stop);
  return G_SOURCE_CONTINUE;
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

static GAsyncResult *
wait_for (GMainContext *context, GAsyncResult **place)
{
  while (*place == NULL)
    g_main_context_iteration (context, TRUE);
  return g_steal_pointer (place);
}

/* Fills @output, and waits for the end of @process. FALSE if that was given up. */
static gboolean
collect (LwChild *process,
         GInputStream *pipe,
         char *output,
         gsize size,
         guint max_seconds,
         GCancellable *cancellable)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GSource) timer = g_timeout_source_new (CHECK_MSEC);
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  Limit limit = { cancellable, stop, g_get_monotonic_time () + max_seconds * G_TIME_SPAN_SECOND };
  g_autoptr (GAsyncResult) read = NULL;
  g_autoptr (GAsyncResult) ended = NULL;
  GAsyncResult *result = NULL;

  g_source_set_callback (timer, check_limit, &limit, NULL);
  g_source_attach (timer, context);
  g_main_context_push_thread_default (context);

  g_input_stream_read_all_async (pipe, output, size, G_PRIORITY_DEFAULT, stop, keep_result,
                                 (gpointer) &result);
  read = wait_for (context, &result);
  /* One that has more to say ends by SIGPIPE. */
  g_input_stream_close (pipe, NULL, NULL);
  /* A wait does not notice that it was cancelled before it began. */
  if (!g_cancellable_is_cancelled (stop))
    {
      lw_child_wait_async (process, stop, keep_result, (gpointer) &result);
      ended = wait_for (context, &result);
    }

  g_main_context_pop_thread_default (context);
  g_source_destroy (timer);
  return ended != NULL && lw_child_wait_finish (process, ended);
}

static LwMachine *
dup_machine (const char *const *argv)
{
  while (*argv != NULL && !lw_path_is_far (*argv))
    argv++;
  return lw_path_dup_machine (*argv);
}

char *
lw_tool_read (const char *const *argv,
              gsize max_size,
              guint max_seconds,
              GCancellable *cancellable,
              GError **error)
{
  g_autoptr (LwMachine) machine = dup_machine (argv);
  g_autoptr (LwSpawn) spawn = lw_spawn_new (machine);
  int fd = lw_spawn_add_pipe (spawn, TRUE);
  g_autoptr (GInputStream) pipe = fd >= 0 ? g_unix_input_stream_new (fd, TRUE) : NULL;
  g_autoptr (LwChild) process = lw_spawn_start (spawn, argv, error);
  g_autofree char *output = g_malloc0 (max_size + 1);

  if (process == NULL)
    return NULL;

  if (!collect (process, pipe, output, max_size, max_seconds, cancellable))
    {
      lw_child_signal (process, SIGKILL);
      lw_fail (error, LW_ERROR_FAILED, _ ("It did not answer within %d seconds."),
               (int) max_seconds);
      return NULL;
    }
  if (lw_child_get_status (process) != 0)
    {
      g_strstrip (output);
      output[strcspn (output, "\n")] = '\0';
      lw_fail (error, LW_ERROR_FAILED, _ ("It failed to run: %.200s"), output);
      return NULL;
    }
  return lw_text_for_display (output);
}

char *
lw_tool_ask (const char *const *argv, GCancellable *cancellable, GError **error)
{
  return lw_tool_read (argv, MAX_OUTPUT_SIZE, TIME_LIMIT_SECONDS, cancellable, error);
}
