#include "core/checker/lw-asan-watch.h"

#include <glib/gi18n.h>
#include <string.h>

#define SUMMARY "SUMMARY: AddressSanitizer: "

struct _LwAsanWatch
{
  LwAddin parent_instance;

  char *error; /* such as "heap-buffer-overflow"; NULL until there is one */
};

G_DEFINE_FINAL_TYPE (LwAsanWatch, lw_asan_watch, LW_TYPE_ADDIN)

static void
on_console (LwAsanWatch *self, const char *text)
{
  if (!g_str_has_prefix (text, SUMMARY))
    return;
  text += strlen (SUMMARY);
  g_free (self->error);
  self->error = g_strndup (text, strspn (text, G_CSET_a_2_z G_CSET_A_2_Z "-"));
}

static void
ask_for_summaries (LwJob *job, gpointer data)
{
  lw_gdb_echo_asan_summaries (job);
}

static void
lw_asan_watch_connect (LwAddin *addin, LwBackend *backend)
{
  if (!lw_inferior_get_elf (lw_addin_get_inferior (addin))->has_asan)
    return;
  g_signal_connect_object (backend, "console", G_CALLBACK (on_console), addin, G_CONNECT_SWAPPED);
  lw_job_unref (lw_job_start (backend, LW_PRIORITY_CONTROL, ask_for_summaries, NULL, NULL));
}

static void
lw_asan_watch_examine_stop (LwAddin *addin, LwJob *job, LwStop *stop, LwView *view)
{
  LwAsanWatch *self = LW_ASAN_WATCH (addin);
  g_autofree char *advice = NULL;

  if (self->error == NULL || g_strcmp0 (stop->signal, "SIGABRT") != 0)
    return;

  g_free (stop->description);
  stop->description = g_strconcat ("AddressSanitizer: ", self->error, NULL);
  advice = g_strdup_printf (_ ("%s. Its report is in Terminal. The program cannot continue."),
                            stop->description);
  lw_inferior_set_advice (lw_addin_get_inferior (self), advice, FALSE);
}

static void
lw_asan_watch_reset (LwAddin *addin)
{
  g_clear_pointer (&LW_ASAN_WATCH (addin)->error, g_free);
}

static void
lw_asan_watch_class_init (LwAsanWatchClass *klass)
{
  LW_ADDIN_CLASS (klass)->connect = lw_asan_watch_connect;
  LW_ADDIN_CLASS (klass)->examine_stop = lw_asan_watch_examine_stop;
  LW_ADDIN_CLASS (klass)->reset = lw_asan_watch_reset;
}

static void
lw_asan_watch_init (LwAsanWatch *self)
{
}
