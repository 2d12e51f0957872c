/* What the status bar and the banner say while a move takes long. */

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/run/lw-run.h"

#define TICK_MSEC 100
#define OFFER_MSEC 1000
/* A program that has run freely for so long is past what was last said of it. */
#define STALE_MSEC 3000

static gboolean
has_passed (gint64 since, guint msec)
{
  return g_get_monotonic_time () - since >= msec * G_TIME_SPAN_MILLISECOND;
}

static gboolean
on_tick (gpointer data)
{
  LwRun *self = data;
  LwRunProgress *progress = &self->progress;
  gboolean is_stale = self->is_continuing && has_passed (progress->updated, STALE_MSEC);
  const char *text = is_stale ? _ ("Running") : progress->text;

  if (self->wants_break || lw_inferior_get_state (self->inferior) != LW_STATE_RUNNING)
    return G_SOURCE_CONTINUE;

  if (has_passed (progress->began, progress->delay) &&
      g_strcmp0 (text, lw_inferior_get_message (self->inferior)) != 0)
    lw_inferior_set_state (self->inferior, LW_STATE_RUNNING, text);

  if (self->release == LW_RELEASE_POSSIBLE && has_passed (progress->began, OFFER_MSEC))
    {
      self->release = LW_RELEASE_OFFERED;
      lw_inferior_set_advice (self->inferior,
                              _ ("This step is slow while the other warps are frozen. Step once "
                                 "more to finish it with all warps running."),
                              FALSE);
    }

  if (is_stale)
    progress->source = 0;
  return !is_stale;
}

void
lw_run_show_progress (LwRun *self, guint delay, const char *format, ...)
{
  LwRunProgress *progress = &self->progress;
  va_list arguments;

  if (progress->began == 0)
    return;

  g_free (progress->text);
  va_start (arguments, format);
  progress->text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  progress->delay = delay;
  progress->updated = g_get_monotonic_time ();
  if (progress->source == 0)
    progress->source = g_timeout_add (TICK_MSEC, on_tick, self);
}

void
lw_run_show_grid_progress (
    LwRun *self, const LwKernel *kernel, guint64 n_started, guint n_tested, guint n_threads)
{
  g_autofree char *name = lw_name_shorten (kernel->name, NULL);
  g_autofree char *started = g_strdup_printf ("%" G_GUINT64_FORMAT, n_started);
  g_autofree char *total =
      g_strdup_printf ("%" G_GUINT64_FORMAT, lw_dim3_volume (kernel->grid_dim));

  if (n_threads == 0)
    lw_run_show_progress (self, LW_PROGRESS_DELAY_OF_RUN, _ ("Running: %s is at block %s of %s"),
                          name, started, total);
  else
    lw_run_show_progress (self, LW_PROGRESS_DELAY_OF_RUN,
                          _ ("Running: %s is at block %s of %s, and %u of the %u threads at the "
                             "breakpoint are tested"),
                          name, started, total, n_tested, n_threads);
}

void
lw_run_begin_progress (LwRun *self)
{
  self->progress.began = g_get_monotonic_time ();
}

void
lw_run_end_progress (LwRun *self)
{
  g_clear_handle_id (&self->progress.source, g_source_remove);
  g_free (self->progress.text);
  self->progress = (LwRunProgress){ 0 };
}
