/* The supervisor runs the command, and decides what concerns the whole job: when it hangs, and when
 * a gathering is over. The monitors do the rest. */

#include "core/capture/lw-supervisor.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

#include "core/base/lw-text.h"
#include "core/capture/lw-command-process.h"
#include "core/capture/lw-node-list.h"

#define REQUEST_NAME "gather-now"
#define STACKS_REQUEST_NAME "gather-stacks"

/* As timeout(1) has them. */
#define STATUS_HUNG 124
#define STATUS_OWN_FAILURE 125

#define TICK_MSEC 100
#define GATHERING_TICK_MSEC 25
#define AFTERMATH (60 * G_TIME_SPAN_SECOND)
#define DYING_TIME (15 * G_TIME_SPAN_SECOND)
#define GRACE_TIME (3 * G_TIME_SPAN_SECOND)
#define END_TIME (15 * G_TIME_SPAN_SECOND)
#define MAX_HANG_AFTER 1e9
#define MAX_EXITS 4
#define MAX_CRASHES 8

typedef struct
{
  const char *folder; /* as the user wrote it */
  LwCaptureSetup setup;
  LwCommandProcess command;
  LwCaptureSummary *summary;
  LwNodeList *nodes;
  LwRunState state;
  LwRunState written;

  gint64 now; /* it stands still while this process is suspended */
  gint64 gathering_start;
  gint64 aftermath_end;
  gint64 failed_until; /* a hang before this is what is left of a job that has failed */
  gint64 next_judgement;
  GArray *gatherings; /* their numbers */
  guint n_exits;
  guint n_crashes;
  gboolean is_requested;
  gboolean has_warned;
  gboolean has_hung;
} Supervisor;

static gboolean
is_gathering (Supervisor *self)
{
  return self->state.finished < self->state.gathering;
}

static void
write_state (Supervisor *self)
{
  LwRunState *state = &self->state;
  g_autofree char *path = lw_run_folder_dup_state_path (self->setup.run);

  state->is_aftermath = self->now < self->aftermath_end;
  state->takes_exits = !self->has_hung && !state->is_aftermath && self->n_exits < MAX_EXITS;
  state->takes_crashes = !self->has_hung && self->n_crashes < MAX_CRASHES;
  if (memcmp (state, &self->written, sizeof *state) != 0 &&
      lw_state_write (path, state, sizeof *state))
    self->written = *state;
}

static void
announce (Supervisor *self, LwCause cause)
{
  if (cause == LW_CAUSE_NONE)
    return;
  self->state.gathering = self->state.next++;
  self->state.cause = cause;
  self->gathering_start = self->now;
  g_array_append_val (self->gatherings, self->state.gathering);
  self->has_hung |= cause == LW_CAUSE_HANG;
  self->n_exits += lw_cause_may_be_harmless (cause);
  self->n_crashes += cause == LW_CAUSE_SIGNAL || cause == LW_CAUSE_EXCEPTION;
}

static void
begin_gathering (Supervisor *self, LwCause cause, gboolean dumps_all, const char *description)
{
  announce (self, lw_run_folder_begin_gathering (self->setup.run, &self->state.next, cause,
                                                 dumps_all, description));
}

static void
tell (Supervisor *self, guint number, const LwCaptureSummary *summary)
{
  g_autofree char *place = number == 1 && self->gatherings->len > 1
                               ? g_build_filename (self->folder, LW_SUMMARY_NAME, NULL)
                               : lw_capture_dup_folder (self->folder, number);
  g_autofree char *word =
      lw_text_matches (place, "^[\\w./][-\\w./]*$") ? g_strdup (place) : g_shell_quote (place);
  g_autofree char *shown = lw_text_for_display (word);

  g_printerr (_ ("lanewise: %s To read the evidence, run: lanewise-cli --report %s\n"),
              summary->description != NULL ? summary->description : "", shown);
}

static LwCaptureSummary *
read_summary (Supervisor *self, guint number)
{
  g_autofree char *place = lw_capture_dup_folder (self->setup.folder, number);

  return lw_capture_summary_read (place, NULL);
}

static void
finish_gathering (Supervisor *self)
{
  g_autoptr (LwCaptureSummary) summary = read_summary (self, self->state.gathering);

  self->state.finished = self->state.gathering;
  if (self->state.cause != LW_CAUSE_REQUEST ||
      lw_node_list_has_dumped (self->nodes, self->state.gathering))
    self->aftermath_end = self->now + AFTERMATH;
  if (self->state.cause != LW_CAUSE_REQUEST && summary != NULL && summary->dumps_all)
    self->failed_until = self->now + DYING_TIME + self->state.hang_after * 5 / 4;
  if (self->state.cause == LW_CAUSE_REQUEST && summary != NULL)
    tell (self, self->state.gathering, summary);
}

/* Of several supervisors, the one that removes the file has the request. */
static gboolean
take_request (Supervisor *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->setup.folder, name, NULL);
  GStatBuf status;

  return lw_shared_file_exists (path) && g_lstat (path, &status) == 0 && S_ISREG (status.st_mode) &&
         status.st_size == 0 && g_unlink (path) == 0;
}

static void
look_for_hang (Supervisor *self)
{
  GTimeSpan hang_after = self->state.hang_after;
  g_autofree char *description = NULL;
  LwJobVerdict verdict;

  self->next_judgement = self->now + MIN (hang_after / 20, 5 * G_TIME_SPAN_SECOND);
  lw_node_list_update (self->nodes, self->now);
  verdict = lw_node_list_judge (self->nodes, hang_after);
  if (verdict == LW_JOB_UNSEEN && !self->has_warned)
    g_printerr (_ ("lanewise: No progress is seen, but a part of the job has not started or cannot "
                   "be watched. It is left running.\n"));
  self->has_warned |= verdict == LW_JOB_UNSEEN;
  if (verdict != LW_JOB_HANGS)
    return;

  description = g_strdup_printf (_ ("The job made no progress for %g s."),
                                 (double) hang_after / G_TIME_SPAN_SECOND);
  self->has_hung = TRUE;
  if (self->now < self->failed_until)
    g_printerr ("lanewise: %s\n", description);
  else
    begin_gathering (self, LW_CAUSE_HANG, TRUE, description);
}

static void
step (Supervisor *self)
{
  if (is_gathering (self))
    {
      lw_node_list_update (self->nodes, self->now);
      if (lw_node_list_has_gathered (self->nodes, self->state.gathering, self->gathering_start))
        finish_gathering (self);
    }
  else
    announce (self, lw_run_folder_find_gathering (self->setup.run, &self->state.next));

  if (!is_gathering (self) && !self->has_hung && !self->command.has_ended)
    {
      if (self->is_requested || take_request (self, REQUEST_NAME))
        begin_gathering (self, LW_CAUSE_REQUEST, TRUE, _ ("Evidence was gathered on request."));
      else if (take_request (self, STACKS_REQUEST_NAME))
        begin_gathering (self, LW_CAUSE_REQUEST, FALSE, _ ("Stacks were gathered on request."));
      else if (self->state.hang_after > 0 && self->now >= self->next_judgement)
        look_for_hang (self);
      self->is_requested = FALSE;
    }
  write_state (self);
}

static void
tick (Supervisor *self)
{
  gint64 start = g_get_monotonic_time ();
  LwNews news = lw_command_process_wait (&self->command,
                                         is_gathering (self) ? GATHERING_TICK_MSEC : TICK_MSEC);

  self->is_requested |= news == LW_NEWS_REQUEST;
  if (news == LW_NEWS_INTERRUPTION)
    self->aftermath_end = self->now + AFTERMATH;
  /* The monitors have gone on counting while the job was suspended. */
  if (news == LW_NEWS_RESUMPTION || g_get_monotonic_time () - start > G_TIME_SPAN_SECOND)
    self->next_judgement = self->now + self->state.hang_after + G_TIME_SPAN_SECOND;
  lw_capture_setup_serve_copy (&self->setup);
  step (self);
  self->now += MIN (g_get_monotonic_time () - start, G_TIME_SPAN_SECOND);
}

/* A launcher gets the chance to end its ranks in its own way. */
static void
end_job (Supervisor *self)
{
  gint64 start = self->now;
  guint n_processes;

  kill (self->command.pid, SIGTERM);
  while (!self->command.has_ended && self->now - start < GRACE_TIME)
    tick (self);

  self->state.is_ending = TRUE;
  do
    {
      tick (self);
      lw_node_list_update (self->nodes, self->now);
      lw_node_list_count (self->nodes, &n_processes);
    }
  while (n_processes > 0 && self->now - start < END_TIME);

  if (!self->command.has_ended)
    kill (self->command.pid, SIGKILL);
  while (!self->command.has_ended)
    tick (self);
}

/* A command that was killed, or has no preloaded library, could not tell its monitor. */
static void
gather_after_signal (Supervisor *self)
{
  int number = WIFSIGNALED (self->command.wait_status) ? WTERMSIG (self->command.wait_status) : 0;
  g_autofree char *description = NULL;

  if (self->has_hung || self->state.is_aftermath || is_gathering (self) ||
      (number != SIGKILL && number != SIGSEGV && number != SIGBUS && number != SIGFPE &&
       number != SIGILL && number != SIGABRT))
    return;
  description = g_strdup_printf (_ ("The command received SIG%s."), sigabbrev_np (number));
  begin_gathering (self, number == SIGKILL ? LW_CAUSE_KILLED : LW_CAUSE_SIGNAL, TRUE, description);
}

/* That of another node ends with its last process, unless the job has left one running. */
static void
wait_for_monitors (Supervisor *self)
{
  for (gint64 start = self->now; self->now - start < G_TIME_SPAN_SECOND; tick (self))
    {
      lw_node_list_update (self->nodes, self->now);
      if (lw_node_list_count (self->nodes, NULL) <= 1)
        break;
    }
}

/* Returns whether it is kept. */
static gboolean
conclude_gathering (Supervisor *self, guint number)
{
  g_autoptr (LwCaptureSummary) summary = read_summary (self, number);
  g_autofree char *place = lw_capture_dup_folder (self->setup.folder, number);
  g_autofree char *path = g_build_filename (place, LW_SUMMARY_NAME, NULL);
  g_autofree char *text = NULL;

  if (summary == NULL || !lw_run_folder_has_claimed (self->setup.run, number))
    return summary != NULL;
  if (self->summary->status == 0 && lw_cause_may_be_harmless (summary->cause))
    {
      lw_capture_discard (self->setup.folder, number);
      return FALSE;
    }

  summary->status = self->summary->status;
  summary->seconds = self->summary->seconds;
  text = lw_capture_summary_print (summary);
  lw_private_file_write (path, text, NULL);
  if (summary->cause != LW_CAUSE_REQUEST)
    tell (self, number, summary);
  return TRUE;
}

static void
conclude (Supervisor *self)
{
  g_autofree char *failed = lw_node_list_dup_failed_hosts (self->nodes);
  g_autoptr (GError) error = NULL;
  gboolean has_evidence = FALSE;
  guint number;

  if (failed != NULL)
    g_printerr (_ ("lanewise: Nothing was captured on %s, where Lanewise could not be started.\n"),
                failed);
  for (guint i = 0; i < self->gatherings->len; i++)
    has_evidence |= conclude_gathering (self, g_array_index (self->gatherings, guint, i));
  if (has_evidence)
    return;

  number = lw_capture_find_free (self->setup.folder);
  if (!lw_run_folder_claim (self->setup.run, &number, self->summary, &error))
    g_printerr (_ ("lanewise: Cannot write the summary: %s\n"), error->message);
}

static int
supervise (Supervisor *self)
{
  g_autoptr (LwNodeList) nodes = lw_node_list_new (self->setup.run);
  g_autoptr (GArray) gatherings = g_array_new (FALSE, FALSE, sizeof (guint));
  gint64 start = g_get_monotonic_time ();
  gboolean is_ended_by_us;
  int status;

  self->nodes = nodes;
  self->gatherings = gatherings;
  self->written = self->state;
  while (is_gathering (self) || !(self->command.has_ended || self->has_hung))
    tick (self);
  is_ended_by_us = self->has_hung && !self->command.has_ended;
  if (is_ended_by_us)
    end_job (self);

  gather_after_signal (self);
  while (is_gathering (self))
    tick (self);
  wait_for_monitors (self);

  status = lw_command_process_get_status (&self->command);
  self->summary->status = status == 0 && is_ended_by_us ? STATUS_HUNG : status;
  self->summary->seconds = (int) ((g_get_monotonic_time () - start) / G_TIME_SPAN_SECOND);
  conclude (self);
  return self->summary->status;
}

static LwCaptureSummary *
begin_summary (char **command)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  LwCaptureSummary *summary = g_new0 (LwCaptureSummary, 1);

  summary->command = g_strdupv (command);
  summary->host = g_strdup (g_get_host_name ());
  summary->started = g_date_time_format (now, "%FT%T%:z");
  summary->status = -1;
  return summary;
}

int
lw_supervisor_main (const char *folder, double hang_after, char **command)
{
  g_autoptr (LwCaptureSummary) summary = begin_summary (command);
  g_autofree char *shown = lw_text_for_display (folder);
  g_autoptr (GError) error = NULL;
  Supervisor self = { folder, .summary = summary };
  int status = STATUS_OWN_FAILURE;

  self.state.hang_after = (GTimeSpan) (MIN (hang_after, MAX_HANG_AFTER) * G_TIME_SPAN_SECOND);
  self.state.takes_exits = self.state.takes_crashes = TRUE;
  if (lw_capture_setup_init (&self.setup, folder, summary, &self.state, &error) &&
      lw_command_process_start (&self.command, command, &self.setup, &error))
    status = supervise (&self);
  else
    g_printerr (_ ("lanewise: Cannot capture into “%s”: %s\n"), shown, error->message);

  lw_capture_setup_clear (&self.setup);
  lw_command_process_pass_interruption (&self.command);
  return status;
}
