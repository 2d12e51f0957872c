/* Several dumps, or a folder of them, in the Ranks dock. The session shows one of them at a time.
 */

#include <glib/gi18n.h>

#include "core/base/lw-file.h"
#include "core/base/lw-text.h"
#include "core/project/lw-recent.h"
#include "core/ranks/lw-ranks.h"
#include "core/report/lw-ranks-reader.h"
#include "core/system/lw-core-file.h"
#include "core/workbench/lw-workbench-private.h"
#include "core/workbench/lw-workbench-via.h"

/* So that a quick reading does not flicker. */
#define PROGRESS_USEC (G_USEC_PER_SEC / 4)

struct _LwOpenDumps
{
  LwRanksReader *reader;
  GCancellable *cancellable; /* of those that are being read or shown; NULL if there are none */
};

typedef struct
{
  LwWorkbench *workbench;
  GStrv paths;
  GCancellable *cancellable;
  gint64 shown_at;
} Opening;

static LwRanks *
get_ranks (LwWorkbench *self)
{
  return lw_workbench_get_model (self, "ranks");
}

gboolean
lw_workbench_has_dumps (LwWorkbench *self)
{
  return self->dumps != NULL && self->dumps->cancellable != NULL;
}

static void
forget (LwWorkbench *self)
{
  g_autoptr (GPtrArray) none = NULL;

  if (!lw_workbench_has_dumps (self))
    return;
  g_cancellable_cancel (self->dumps->cancellable);
  g_clear_object (&self->dumps->cancellable);

  none = lw_rank_array_new ();
  lw_ranks_set_current (get_ranks (self), -1);
  lw_ranks_set (get_ranks (self), none);
  lw_ranks_set_summary (get_ranks (self), NULL);
}

/* A click on one of the dumps would end that run. */
static void
on_session_changed (LwWorkbench *self)
{
  const LwTarget *target = lw_session_get_target (self->session);

  if (target != NULL && target->kind != LW_TARGET_DUMP)
    forget (self);
}

static void
on_chosen (LwWorkbench *self, LwRank *rank, LwRanks *ranks)
{
  const LwDumpedProcess *process = lw_rank_get_dumped (rank);
  LwInferior *inferior = lw_workbench_get_inferior (self);
  g_autoptr (LwTarget) target = NULL;
  guint index;

  if (process == NULL || !g_ptr_array_find ((GPtrArray *) lw_ranks_get_all (ranks), rank, &index))
    return;

  lw_ranks_set_current (ranks, (int) index);
  /* One that cannot be read is opened too, and says why. */
  if (process->dump != NULL && (process->gpu == NULL || process->gpu->kernels->len > 0))
    {
      target = lw_target_new (LW_TARGET_DUMP, process->dump);
      lw_inferior_open (inferior, target);
      return;
    }

  lw_inferior_close (inferior);
  if (process->error != NULL)
    lw_session_report_problem (self->session, "%s", process->error);
  else if (rank->file != NULL)
    lw_session_reveal (self->session, rank->file, rank->line);
}

static void
on_progress (guint done, guint total, gpointer data)
{
  Opening *opening = data;
  g_autofree char *text = NULL;

  if (g_get_monotonic_time () - opening->shown_at < PROGRESS_USEC)
    return;
  opening->shown_at = g_get_monotonic_time ();
  text = g_strdup_printf (_ ("Reading the dumps: step %u of %u…"), done, total);
  lw_ranks_set_summary (get_ranks (opening->workbench), text);
}

static void
show_report (LwWorkbench *self, const LwRanksReport *report)
{
  g_autofree char *capture = lw_ranks_report_describe_capture (report);
  g_autofree char *title = lw_ranks_report_dup_title (report);
  g_autofree char *summary =
      lw_text_for_display (*report->summary != '\0' ? report->summary : title);
  LwLog *log = lw_session_get_log (self->session);

  lw_ranks_set (get_ranks (self), report->ranks);
  lw_ranks_set_summary (get_ranks (self), report->ranks->len == 0 ? capture : summary);
  if (report->groups->len > 0)
    lw_ranks_choose (get_ranks (self), lw_ranks_report_get_oddest (report));

  if (capture != NULL)
    lw_log_add (log, LW_LOG_INFO, "%s", capture);
  for (guint i = 0; i < report->groups->len; i++)
    {
      g_autofree char *notes = lw_rank_group_dup_notes (lw_rank_group_at (report->groups, i));

      if (notes != NULL)
        lw_log_add (log, LW_LOG_WARNING, "%s", notes);
    }
  for (guint i = 0; i < report->unreadable->len; i++)
    {
      g_autofree char *error =
          lw_dumped_process_describe_error (lw_rank_at (report->unreadable, i)->data);

      lw_log_add (log, LW_LOG_WARNING, "%s", error);
    }
}

static void
opening_free (Opening *self)
{
  g_strfreev (self->paths);
  g_clear_object (&self->cancellable);
  g_free (self);
}

static void
read_dumps (gpointer data)
{
  Opening *opening = data;
  LwWorkbench *self = opening->workbench;
  g_autoptr (GError) error = NULL;
  g_autoptr (LwRanksReport) report =
      lw_ranks_reader_read (self->dumps->reader, (const char *const *) opening->paths, on_progress,
                            opening, opening->cancellable, &error);

  if (report != NULL)
    show_report (self, report);
  else if (!g_cancellable_is_cancelled (opening->cancellable))
    {
      lw_ranks_set_summary (get_ranks (self), error->message);
      lw_session_report_problem (self->session, "%s", error->message);
    }
  opening_free (opening);
  lw_workbench_release (self);
}

static LwOpenDumps *
open_dumps_new (LwWorkbench *self)
{
  LwOpenDumps *dumps = g_new0 (LwOpenDumps, 1);
  g_autofree char *debugger = lw_session_has_chosen_debugger (self->session)
                                  ? lw_session_dup_default_debugger (self->session)
                                  : NULL;

  dumps->reader = lw_ranks_reader_new (lw_session_get_settings (self->session), debugger);
  g_signal_connect_swapped (get_ranks (self), "chosen", G_CALLBACK (on_chosen), self);
  g_signal_connect_swapped (self->session, "changed", G_CALLBACK (on_session_changed), self);
  g_signal_connect_swapped (self->workspace, "entered", G_CALLBACK (forget), self);
  return dumps;
}

static void
open_if_settled (gboolean is_settled, gpointer data)
{
  Opening *opening = data;
  LwWorkbench *self = opening->workbench;

  if (!is_settled)
    {
      opening_free (opening);
      return;
    }

  if (self->is_interactive && opening->paths[1] == NULL && !lw_path_is_far (opening->paths[0]))
    lw_recent_add (opening->paths[0], lw_session_get_log (self->session), NULL);
  if (self->dumps == NULL)
    self->dumps = open_dumps_new (self);
  lw_workspace_close (self->workspace);

  opening->cancellable = g_cancellable_new ();
  opening->shown_at = g_get_monotonic_time ();
  self->dumps->cancellable = g_object_ref (opening->cancellable);
  lw_ranks_set_summary (get_ranks (self), _ ("Reading the dumps…"));
  lw_workbench_hold (self);
  g_signal_emit_by_name (self, "changed");
  lw_fiber_spawn (read_dumps, opening);
}

void
lw_workbench_open_dumps (LwWorkbench *self, char **paths)
{
  Opening *opening = g_new0 (Opening, 1);

  opening->workbench = self;
  opening->paths = g_new0 (char *, g_strv_length (paths) + 1);
  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *path = lw_workbench_locate (self, paths[i]);

      opening->paths[i] = g_canonicalize_filename (path, NULL);
    }
  LW_FRONTEND_GET_IFACE (self->frontend)
      ->settle_edits (self->frontend, TRUE, open_if_settled, opening);
}

/* A project may have dumps in its folder too. */
static gboolean
is_dump_folder (const char *path)
{
  static const char *const names[] = { LW_PROJECT_FILE_NAME, "CMakeLists.txt", "meson.build",
                                       ".vscode/launch.json" };

  if (!lw_file_test (path, G_FILE_TEST_IS_DIR))
    return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *project = g_build_filename (path, names[i], NULL);

      if (lw_file_test (project, G_FILE_TEST_EXISTS))
        return FALSE;
    }
  return lw_is_dump_folder (path);
}

/* A dump and a host core file are of one process. */
static gboolean
are_gpu_dumps (LwWorkbench *self, const char *first, char **others)
{
  g_autoptr (LwTarget) target = lw_target_new_for_file (first);
  gboolean has_second = FALSE;

  if (target->kind != LW_TARGET_DUMP || lw_is_host_core (first))
    return FALSE;
  for (; others != NULL && *others != NULL; others++)
    {
      g_autofree char *path = lw_workbench_locate (self, *others);
      g_autoptr (LwTarget) other = lw_target_new_for_file (path);

      if (other->kind != LW_TARGET_DUMP || lw_is_host_core (path))
        return FALSE;
      has_second |= !g_str_equal (other->path, target->path);
    }
  return has_second;
}

gboolean
lw_workbench_open_if_dumps (LwWorkbench *self, const char *path, char **others, gboolean are_dumps)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  if (lw_path_is_of_many (path) ? !are_dumps && !is_dump_folder (path)
                                : others == NULL || !are_gpu_dumps (self, path, others))
    return FALSE;

  g_strv_builder_add (builder, path);
  if (others != NULL)
    g_strv_builder_addv (builder, (const char **) others);
  paths = g_strv_builder_end (builder);
  lw_workbench_open_dumps (self, paths);
  return TRUE;
}

void
lw_workbench_close_dumps (LwWorkbench *self)
{
  if (self->dumps == NULL)
    return;
  forget (self);
  g_signal_handlers_disconnect_by_func (get_ranks (self), on_chosen, self);
  g_signal_handlers_disconnect_by_func (self->workspace, forget, self);
}

void
lw_open_dumps_free (LwOpenDumps *self)
{
  lw_ranks_reader_free (self->reader);
  g_free (self);
}
