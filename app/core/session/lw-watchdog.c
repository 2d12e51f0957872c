#include "core/session/lw-watchdog.h"

#include <glib/gi18n.h>

#include "core/session/lw-session-private.h"
#include "core/targets/lw-process.h"

#define TICK_MSEC 1000
/* Saving a dump of a full GPU, the slowest thing that it is asked, takes 7 s. */
#define PATIENCE (15 * G_TIME_SPAN_SECOND)

typedef enum
{
  ANSWERING,
  SILENT,
  SUSPENDED,
} Condition;

struct _LwWatchdog
{
  LwSession *session;
  Condition condition;
  guint source;
  gint64 last_idle; /* when it last owed no answer */
};

static Condition
examine (LwWatchdog *self)
{
  LwBackend *backend = self->session->backend;
  gint64 now = g_get_monotonic_time ();

  if (lw_process_is_suspended (lw_backend_get_own_pid (backend)))
    return SUSPENDED;
  if (!lw_backend_is_silent (backend, now - TICK_MSEC * G_TIME_SPAN_MILLISECOND))
    {
      self->last_idle = now;
      return ANSWERING;
    }

  /* A start shows its own progress. */
  return now - self->last_idle > PATIENCE && !self->session->launching ? SILENT : ANSWERING;
}

static const char *
describe (Condition condition)
{
  return condition == SUSPENDED
             ? _ ("The debugger has been suspended by a signal. Send it SIGCONT, or restart: "
                  "breakpoints, watches and the layout are kept.")
             : _ ("The debugger is taking long to answer. Wait, or restart: breakpoints, watches "
                  "and the layout are kept.");
}

static gboolean
on_tick (gpointer data)
{
  LwWatchdog *self = data;
  Condition previous = self->condition;

  if (self->session->state == LW_STATE_STOPPED && lw_session_notice_kill (self->session))
    return G_SOURCE_REMOVE;

  self->condition = examine (self);
  if (self->condition == previous)
    return G_SOURCE_CONTINUE;

  if (self->condition != ANSWERING)
    {
      lw_log_add (self->session->log, LW_LOG_WARNING, "%s", describe (self->condition));
      lw_session_set_advice (self->session, describe (self->condition), TRUE);
    }
  else if (g_strcmp0 (self->session->advice, describe (previous)) == 0)
    lw_session_dismiss_advice (self->session);
  return G_SOURCE_CONTINUE;
}

/* It must be freed before the session lets go of its backend. */
LwWatchdog *
lw_watchdog_new (LwSession *session)
{
  LwWatchdog *self = g_new (LwWatchdog, 1);

  *self = (LwWatchdog){ session, ANSWERING, g_timeout_add (TICK_MSEC, on_tick, self),
                        g_get_monotonic_time () };
  return self;
}

void
lw_watchdog_free (LwWatchdog *self)
{
  g_source_remove (self->source);
  g_free (self);
}

/* If so, there is no point in waiting for it. @self may be NULL. */
gboolean
lw_watchdog_is_suspended (LwWatchdog *self)
{
  return self != NULL && self->condition == SUSPENDED;
}
