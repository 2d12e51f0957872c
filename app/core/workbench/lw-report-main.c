/* --report: what the Diagnosis and Ranks docks say, with no window. */

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/lw-file.h"
#include "core/report/lw-ranks-reader.h"
#include "core/report/lw-report-page.h"
#include "core/via/lw-vias.h"
#include "core/workbench/lw-main-private.h"

typedef struct
{
  const LwOptions *options;
  LwRanksReader *reader;
  LwVia *via; /* may be NULL */
  GCancellable *cancellable;
  LwFiber *waiter;
  gboolean is_done;
  gboolean has_read; /* anything at all */
  char *output;
  char *page;
  GError *error;
} Task;

static char *
format_json (JsonNode *root)
{
  g_autofree char *text = json_to_string (root, FALSE);

  return g_strconcat (text, "\n", NULL);
}

static void
report_one (Task *self, const char *path)
{
  const LwOptions *options = self->options;
  LwSummaryParts parts =
      (options->json ? LW_SUMMARY_JSON : 0) | (options->html != NULL ? LW_SUMMARY_KERNELS : 0);
  g_autoptr (LwDumpSummary) summary =
      lw_ranks_reader_read_dump (self->reader, path, parts, self->cancellable, &self->error);
  g_autofree char *name = g_path_get_basename (path);

  if (summary == NULL)
    return;
  self->has_read = TRUE;
  self->output = options->json ? format_json (summary->json) : g_strdup (summary->text);
  self->page = options->html != NULL ? lw_dump_summary_to_page (summary, name) : NULL;
}

static char *
describe_many (const LwRanksReport *report)
{
  g_autoptr (JsonBuilder) builder = json_builder_begin_object (json_builder_new ());
  g_autoptr (JsonNode) root = NULL;

  lw_ranks_report_describe (report, builder);
  root = json_builder_get_root (json_builder_end_object (builder));
  return format_json (root);
}

static void
report_many (Task *self, const char *const *paths)
{
  g_autoptr (LwRanksReport) report =
      lw_ranks_reader_read (self->reader, paths, NULL, NULL, self->cancellable, &self->error);

  if (report == NULL)
    return;
  self->has_read = report->groups->len > 0 || report->unreadable->len == 0;
  self->output = self->options->json ? describe_many (report) : lw_ranks_report_to_text (report);
  self->page = self->options->html != NULL ? lw_ranks_report_to_page (report) : NULL;

  /* A terminal would show these twice. */
  for (guint i = 0; (self->options->json || !isatty (STDOUT_FILENO)) && i < report->unreadable->len;
       i++)
    {
      g_autofree char *message =
          lw_dumped_process_describe_error (lw_rank_at (report->unreadable, i)->data);

      g_printerr ("lanewise: %s\n", message);
    }
}

static void
on_connected (GObject *via, GAsyncResult *result, gpointer data)
{
  Task *self = data;

  lw_via_connect_finish (self->via, result, &self->error);
  lw_fiber_wake (&self->waiter);
}

/* NULL if the machine that has them cannot be reached. */
static GStrv
locate_paths (Task *self)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  if (self->via == NULL)
    return g_strdupv (self->options->reports);

  lw_via_connect_async (self->via, on_connected, self);
  lw_fiber_wait (&self->waiter);
  for (char **path = self->options->reports; self->error == NULL && *path != NULL; path++)
    {
      g_autofree char *far = lw_machine_resolve_path (lw_via_get_machine (self->via), *path);

      g_strv_builder_add (paths, far);
    }
  return self->error == NULL ? g_strv_builder_end (paths) : NULL;
}

static void
report (gpointer data)
{
  Task *self = data;
  g_auto (GStrv) paths = locate_paths (self);

  if (paths != NULL && paths[1] == NULL && !lw_path_is_of_many (paths[0]))
    report_one (self, paths[0]);
  else if (paths != NULL)
    report_many (self, (const char *const *) paths);
  self->is_done = TRUE;
}

static gboolean
on_signal (gpointer data)
{
  Task *self = data;

  g_cancellable_cancel (self->cancellable);
  if (self->via != NULL && lw_via_is_connecting (self->via))
    lw_via_disconnect (self->via);
  return G_SOURCE_CONTINUE;
}

static void
run (Task *self)
{
  g_autoptr (GArray) signal_sources = lw_main_watch_end_signals (on_signal, self);

  lw_fiber_spawn (report, self);
  while (!self->is_done)
    g_main_context_iteration (NULL, TRUE);
}

static gboolean
write_output (const Task *self, GError **error)
{
  /* Not g_print(), which would convert to the locale's encoding. */
  if (fputs (self->output, stdout) == EOF || fflush (stdout) != 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Cannot write the report: %s."), g_strerror (errno));
  return self->page == NULL ||
         lw_file_save (self->options->html, self->page, strlen (self->page), error);
}

int
lw_report_main (const LwOptions *options, GSettings *settings)
{
  g_autoptr (LwRanksReader) reader = lw_ranks_reader_new (settings, options->debugger);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (LwLog) log = g_object_new (LW_TYPE_LOG, NULL);
  g_autoptr (LwVias) vias = lw_vias_new (log);
  Task task = { options, reader, lw_vias_get (vias, options->via), cancellable };
  gboolean is_written;

  run (&task);
  g_clear_pointer (&reader, lw_ranks_reader_free);
  lw_vias_finish (vias);

  is_written = task.error == NULL && write_output (&task, &task.error);
  if (g_error_matches (task.error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_printerr (_ ("lanewise: Interrupted.\n"));
  else if (!is_written)
    g_printerr ("lanewise: %s\n", task.error->message);

  g_clear_error (&task.error);
  g_free (task.output);
  g_free (task.page);
  return is_written && task.has_read ? EXIT_SUCCESS : EXIT_FAILURE;
}
