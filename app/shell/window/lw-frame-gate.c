/* Keeps the next frame back for a moment while the docks are read again. A frame that showed only
 * the new line would take the processor from them, and the frame clock would then make the one with
 * their values wait for a whole refresh interval.
 *
 * GTK has no call for this, but it paints from a source that a more urgent one keeps waiting. Input
 * and the debugger's replies are more urgent still. */

#include "shell/window/lw-frame-gate.h"

#include <gtk/gtk.h>

#define PRIORITY (GDK_PRIORITY_REDRAW - 1)
#define RUN_USEC (8 * G_TIME_SPAN_MILLISECOND)
#define READ_USEC (100 * G_TIME_SPAN_MILLISECOND)
/* The last GTK that has been measured to need the gate; see docs/performance.md. */
#define LAST_MINOR_VERSION 18
/* Timers are late by no more than this. */
#define WAIT_MSEC 4

typedef struct
{
  LwSession *session;
  guint source;
  gint64 closed_at;
} Gate;

/* Sleeps until a source that is more urgent than the gate has something to read. */
static void
wait_for_input (void)
{
  GMainContext *context = g_main_context_default ();
  int timeout;
  int count = g_main_context_query (context, PRIORITY, &timeout, NULL, 0);
  g_autofree GPollFD *fds = g_new (GPollFD, count);
  int written = g_main_context_query (context, PRIORITY, &timeout, fds, count);

  g_poll (fds, (guint) MIN (count, written), WAIT_MSEC);
}

static gboolean
keep_closed (gpointer data)
{
  Gate *self = data;
  gint64 limit = lw_session_get_state (self->session) == LW_STATE_RUNNING ? RUN_USEC : READ_USEC;

  if (!lw_session_is_busy (self->session) || g_get_monotonic_time () - self->closed_at > limit)
    {
      self->source = 0;
      return G_SOURCE_REMOVE;
    }

  wait_for_input ();
  return G_SOURCE_CONTINUE;
}

static void
close_gate (Gate *self)
{
  if (self->source != 0)
    return;
  self->closed_at = g_get_monotonic_time ();
  self->source = g_idle_add_full (PRIORITY, keep_closed, self, NULL);
}

static void
gate_free (gpointer data, GClosure *closure)
{
  g_clear_handle_id (&((Gate *) data)->source, g_source_remove);
  g_free (data);
}

void
lw_frame_gate_install (LwSession *session)
{
  Gate *self;

  if (gtk_get_minor_version () > LAST_MINOR_VERSION)
    return;

  self = g_new0 (Gate, 1);
  self->session = session;
  g_signal_connect_data (session, "invalidated", G_CALLBACK (close_gate), self, gate_free,
                         G_CONNECT_SWAPPED);
}
