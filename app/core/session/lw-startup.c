#include "core/session/lw-startup.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-activity.h"
#include "core/session/lw-session-private.h"
#include "core/targets/lw-python.h"

#define KEY "lw-startup"
/* A debugger greets before it reads any symbols, so this need not allow for a large program. */
#define GREETING_SECONDS 20

typedef struct
{
  LwSession *session;
  char *debugger;
  LwActivity *activity;
  GHashTable *warnings;
  guint seconds;
  guint source;
} Startup;

static void
startup_free (gpointer data)
{
  Startup *self = data;

  g_clear_handle_id (&self->source, g_source_remove);
  lw_activity_free (self->activity);
  g_hash_table_unref (self->warnings);
  g_free (self->debugger);
  g_free (self);
}

static void
give_up (Startup *self)
{
  g_autofree char *message =
      g_strdup_printf (_ ("“%s” did not answer as a debugger within %u seconds. Check that it is "
                          "cuda-gdb or gdb, and that it runs in a terminal."),
                       self->debugger, self->seconds);

  lw_session_fail (self->session, message);
}

static void
show_progress (Startup *self)
{
  const LwActivity *activity = self->activity;
  g_autofree char *name = lw_target_dup_name (self->session->target);
  g_autofree char *message = NULL;

  if (activity->n_libraries == 0)
    message = g_strdup_printf (_ ("Opening %s… %u s"), name, self->seconds);
  else
    message = g_strdup_printf (ngettext ("Running %s for %u s: %u library loaded, %s",
                                         "Running %s for %u s: %u libraries loaded, the latest %s",
                                         activity->n_libraries),
                               name, self->seconds, activity->n_libraries, activity->last_library);
  lw_session_set_state (self->session, LW_STATE_RUNNING, message);
}

static gboolean
on_second (gpointer data)
{
  Startup *self = data;
  LwSession *session = self->session;

  self->seconds++;
  if (!session->launching)
    {
      self->source = 0;
      return G_SOURCE_REMOVE;
    }

  /* A compiled program is simply running once it has a process. Python has most of its start ahead:
   * imports, and then the compiling of kernels. */
  if (!self->activity->has_greeted && self->seconds >= GREETING_SECONDS)
    give_up (self);
  else if (session->target->kind != LW_TARGET_PROGRAM || lw_session_is_starting (session) ||
           lw_python_is_target (session->target))
    show_progress (self);
  return G_SOURCE_CONTINUE;
}

void
lw_startup_watch (LwSession *session, const char *debugger)
{
  Startup *self = g_new0 (Startup, 1);

  self->session = session;
  self->debugger = g_strdup (debugger);
  self->activity = lw_activity_new (session->backend);
  self->warnings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->source = g_timeout_add (1000, on_second, self);
  g_object_set_data_full (G_OBJECT (session->backend), KEY, self, startup_free);
}

void
lw_startup_unwatch (LwBackend *backend)
{
  g_object_set_data (G_OBJECT (backend), KEY, NULL);
}

/* TRUE the first time for each text. */
gboolean
lw_startup_is_news (LwBackend *backend, const char *warning)
{
  const Startup *self = g_object_get_data (G_OBJECT (backend), KEY);

  return g_hash_table_add (self->warnings, g_strdup (warning));
}

/* The debugger's path, if it has yet to say a word of MI; else NULL. */
const char *
lw_startup_get_silent_debugger (LwBackend *backend)
{
  const Startup *self = g_object_get_data (G_OBJECT (backend), KEY);

  return self->activity->has_greeted ? NULL : self->debugger;
}
