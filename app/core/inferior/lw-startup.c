#include "core/inferior/lw-startup.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-activity.h"
#include "core/inferior/lw-inferior-private.h"
#include "core/system/lw-python.h"

/* A debugger greets before it reads any symbols, so this need not allow for a large program. */
#define GREETING_SECONDS 20

struct _LwStartup
{
  LwInferior *inferior;
  char *debugger;
  LwActivity *activity;
  GHashTable *warnings;
  guint seconds;
  guint source;
};

void
lw_startup_free (LwStartup *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  lw_activity_free (self->activity);
  g_hash_table_unref (self->warnings);
  g_free (self->debugger);
  g_free (self);
}

static void
give_up (LwStartup *self)
{
  g_autofree char *message =
      g_strdup_printf (_ ("“%s” did not answer as a debugger within %u seconds. Check that it is "
                          "cuda-gdb or gdb, and that it runs in a terminal."),
                       self->debugger, self->seconds);

  lw_inferior_fail (self->inferior, message);
}

static void
show_progress (LwStartup *self)
{
  const LwActivity *activity = self->activity;
  g_autofree char *name = lw_target_dup_name (self->inferior->target);
  g_autofree char *message = NULL;

  if (activity->n_libraries == 0)
    message = g_strdup_printf (_ ("Opening %s… %u s"), name, self->seconds);
  else
    message = g_strdup_printf (ngettext ("Running %s for %u s: %u library loaded, %s",
                                         "Running %s for %u s: %u libraries loaded, the latest %s",
                                         activity->n_libraries),
                               name, self->seconds, activity->n_libraries, activity->last_library);
  lw_inferior_set_state (self->inferior, LW_STATE_RUNNING, message);
}

static gboolean
on_second (gpointer data)
{
  LwStartup *self = data;
  LwInferior *inferior = self->inferior;

  self->seconds++;
  if (!inferior->launching)
    {
      self->source = 0;
      return G_SOURCE_REMOVE;
    }

  /* A compiled program is simply running once it has a process. Python has most of its start ahead:
   * imports, and then the compiling of kernels. */
  if (!self->activity->has_greeted && self->seconds >= GREETING_SECONDS)
    give_up (self);
  else if (inferior->target->kind != LW_TARGET_PROGRAM || lw_inferior_is_starting (inferior) ||
           lw_python_is_target (inferior->target))
    show_progress (self);
  return G_SOURCE_CONTINUE;
}

LwStartup *
lw_startup_new (LwInferior *inferior, const char *debugger)
{
  LwStartup *self = g_new0 (LwStartup, 1);

  self->inferior = inferior;
  self->debugger = g_strdup (debugger);
  self->activity = lw_activity_new (inferior->backend);
  self->warnings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->source = g_timeout_add (1000, on_second, self);
  return self;
}

/* TRUE the first time for each text. */
gboolean
lw_startup_is_news (LwStartup *self, const char *warning)
{
  return g_hash_table_add (self->warnings, g_strdup (warning));
}

/* The debugger's path, if it has yet to say a word of MI; else NULL. */
const char *
lw_startup_get_silent_debugger (LwStartup *self)
{
  return self->activity->has_greeted ? NULL : self->debugger;
}
