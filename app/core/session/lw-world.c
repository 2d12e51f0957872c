/* The start and the end of a job, and the coming of its ranks. */

#include "core/session/lw-world-private.h"

#include <glib/gi18n.h>

#include "core/base/lw-rank-list.h"
#include "core/base/lw-text.h"
#include "core/run/lw-runner.h"

G_DEFINE_FINAL_TYPE (LwWorld, lw_world, G_TYPE_OBJECT)

const GPtrArray *
lw_world_get_ranks (LwWorld *self)
{
  return self->ranks;
}

LwLiveRank *
lw_world_get_current (LwWorld *self)
{
  LwInferior *inferior = lw_session_get_inferior (self->session);

  return self->target != NULL && inferior != self->origin
             ? lw_inferior_find_addin (inferior, LW_TYPE_LIVE_RANK)
             : NULL;
}

/* The position of the first rank whose number is not below @number. */
static guint
find_position (LwWorld *self, guint number)
{
  guint position = self->ranks->len;

  while (position > 0 && lw_live_rank_at (self->ranks, position - 1)->number >= number)
    position--;
  return position;
}

static LwLiveRank *
find_rank (LwWorld *self, guint number)
{
  guint position = find_position (self, number);
  LwLiveRank *rank = position < self->ranks->len ? lw_live_rank_at (self->ranks, position) : NULL;

  return rank != NULL && rank->number == number ? rank : NULL;
}

void
lw_world_choose (LwWorld *self, guint number)
{
  LwLiveRank *rank = find_rank (self, number);

  if (rank == NULL || lw_live_rank_get_inferior (rank) == NULL)
    {
      lw_session_report_problem (self->session, _ ("Rank %u is not being debugged."), number);
      return;
    }

  lw_world_begin_move (self, NULL);
  for (guint i = 0; i < self->ranks->len; i++)
    if (!lw_live_rank_has_failed (lw_live_rank_at (self->ranks, i)))
      lw_live_rank_at (self->ranks, i)->has_news = FALSE;
  lw_session_set_inferior (self->session, lw_live_rank_get_inferior (rank));
  lw_world_queue_update (self);
}

gboolean
lw_world_is_alive (LwWorld *self)
{
  return self->launcher != NULL || (self->target != NULL && self->last_launcher != NULL);
}

const char *
lw_world_get_warning (LwWorld *self)
{
  return self->warning;
}

gboolean
lw_world_is_busy (LwWorld *self)
{
  return self->is_changed || self->last_launcher != NULL;
}

/* Without a number from the launcher, or with one that is taken, it is the next that is free. */
static guint
choose_number (LwWorld *self, const LwGreeting *greeting)
{
  guint number = (guint) MAX (greeting->rank, 0);

  if (find_rank (self, number) == NULL)
    return number;
  number = MAX (lw_live_rank_at (self->ranks, self->ranks->len - 1)->number + 1, self->size);
  if (greeting->rank >= 0)
    lw_log_add (lw_session_get_log (self->session), LW_LOG_WARNING,
                _ ("The launcher has started rank %d again. That process is called rank %u here."),
                greeting->rank, number);
  return number;
}

/* The launcher has had the configuration's folder, environment and input, and has passed on what it
 * saw fit. */
static LwTarget *
make_rank_target (LwWorld *self, const LwGreeting *greeting)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();
  LwTarget *target = lw_target_copy (self->target);

  g_strv_builder_addv (arguments, (const char **) greeting->arguments);
  if (target->arguments != NULL)
    g_strv_builder_addv (arguments, (const char **) target->arguments);
  g_strfreev (target->arguments);
  target->arguments = g_strv_builder_end (arguments);

  g_clear_pointer (&target->environment, g_strfreev);
  g_clear_pointer (&target->input, g_free);
  g_clear_pointer (&target->introduction, g_free);
  if (greeting->interpreter[0] != NULL)
    target->interpreter = g_strdupv (greeting->interpreter);
  return target;
}

static void
debug_rank (LwWorld *self, LwLiveRank *rank, LwTarget *target)
{
  LwInferior *inferior = lw_session_add_inferior (self->session);
  g_autoptr (LwLog) log = lw_merged_log_open (self->log, rank->number);
  LwLiveRank *current = lw_world_get_current (self);
  g_autofree char *folder = lw_target_dup_folder (target);

  lw_inferior_add_addin (inferior, g_object_ref (rank));
  lw_inferior_set_log (inferior, log);
  lw_runner_copy_plans (lw_inferior_get_runner (inferior), lw_inferior_get_runner (self->origin));
  g_signal_connect_swapped (inferior, "problem", G_CALLBACK (lw_world_report_problem), self);
  g_signal_connect_swapped (rank, "changed", G_CALLBACK (lw_world_queue_update), self);
  g_signal_connect_swapped (rank, "progressed", G_CALLBACK (lw_world_note_progress), self);

  if (*rank->greeting->folder != '\0' &&
      !g_str_equal (rank->greeting->folder, lw_path_get_native (folder)))
    {
      g_free (folder);
      folder = lw_machine_dup_path (rank->machine, rank->greeting->folder);
    }
  lw_text_set (&target->folder, folder);
  g_set_object (&target->machine, rank->machine);
  target->is_rank = TRUE;
  lw_inferior_start_rank (inferior, target);
  if (current == NULL || (!self->has_chosen && rank->number < current->number))
    lw_session_set_inferior (self->session, inferior);
}

static void
on_arrived (LwWorld *self, LwRankArrival *arrival)
{
  const char *chosen = self->target->ranks;
  g_autoptr (LwTarget) target = make_rank_target (self, arrival->greeting);
  guint number = choose_number (self, arrival->greeting);
  gboolean is_chosen =
      !self->debugs_none && (chosen == NULL || lw_rank_list_contains (chosen, number));
  LwMachine *machine = is_chosen ? lw_launcher_adopt (self->launcher, arrival) : NULL;
  LwLiveRank *rank = lw_live_rank_new (number, g_steal_pointer (&arrival->greeting));

  self->size = MAX (self->size, (guint) MAX (rank->greeting->size, 0));
  g_ptr_array_insert (self->ranks, (int) find_position (self, number), rank);
  rank->machine = machine;
  if (is_chosen)
    debug_rank (self, rank, target);
  else
    {
      rank->pid = rank->greeting->pid;
      lw_arrival_run (arrival, target);
    }

  if (lw_world_get_current (self) == NULL)
    lw_inferior_set_state (self->origin, LW_STATE_RUNNING, _ ("Running"));
  lw_world_note_progress (self);
  lw_world_queue_update (self);
}

static void
on_launcher_ended (LwWorld *self, int status, const char *errors)
{
  g_signal_handlers_disconnect_by_data (self->launcher, self);
  g_clear_object (&self->launcher);
  lw_world_report_end (self, status, errors);
  lw_world_queue_update (self);
}

static void
start_launcher (LwWorld *self)
{
  g_autofree char *message =
      g_strdup_printf (_ ("Waiting for the ranks of “%s”…"), self->target->launcher);
  g_autoptr (GError) error = NULL;

  lw_log_begin (lw_session_get_log (self->session), LW_LOG_RUN);
  self->launcher =
      lw_launcher_start (self->target, lw_inferior_get_terminal (self->origin), &error);
  if (self->launcher == NULL)
    {
      lw_inferior_fail (self->origin, error->message);
      return;
    }

  lw_inferior_set_state (self->origin, LW_STATE_RUNNING, message);
  g_signal_connect_swapped (self->launcher, "arrived", G_CALLBACK (on_arrived), self);
  g_signal_connect_swapped (self->launcher, "ended", G_CALLBACK (on_launcher_ended), self);
}

/* It has held the terminal and the job's resources, so the next has waited. */
static void
on_last_launcher_ended (LwWorld *self)
{
  g_clear_object (&self->last_launcher);
  if (self->target != NULL)
    start_launcher (self);
}

static void
on_job_wanted (LwWorld *self, LwInferior *inferior)
{
  self->target = lw_target_copy (lw_inferior_get_target (inferior));
  self->origin = inferior;
  self->log = lw_merged_log_new (lw_session_get_log (self->session));
  if (self->last_launcher == NULL)
    start_launcher (self);
}

void
lw_world_start_without_debugging (LwWorld *self)
{
  lw_inferior_start (lw_session_get_inferior (self->session));
  self->debugs_none = self->target != NULL;
}

static void
let_go (LwWorld *self, LwLiveRank *rank)
{
  LwInferior *inferior = lw_live_rank_get_inferior (rank);

  g_signal_handlers_disconnect_by_data (rank, self);
  g_clear_object (&rank->machine);
  if (inferior == NULL)
    return;

  g_signal_handlers_disconnect_by_func (inferior, lw_world_report_problem, self);
  lw_inferior_set_log (inferior, NULL);
  if (inferior != lw_session_get_inferior (self->session))
    lw_session_remove_inferior (self->session, inferior);
}

void
lw_world_end (LwWorld *self)
{
  g_autoptr (LwTarget) target = g_steal_pointer (&self->target);
  g_autoptr (GPtrArray) ranks = NULL;
  LwInferior *origin = g_steal_pointer (&self->origin);
  LwInferior *current = lw_session_get_inferior (self->session);

  if (target == NULL)
    return;

  if (self->launcher != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->launcher, self);
      self->last_launcher = g_steal_pointer (&self->launcher);
      g_signal_connect_object (self->last_launcher, "ended", G_CALLBACK (on_last_launcher_ended),
                               self, G_CONNECT_SWAPPED);
      lw_launcher_stop (self->last_launcher);
    }

  ranks = self->ranks;
  self->ranks = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = ranks->len; i-- > 0;)
    let_go (self, lw_live_rank_at (ranks, i));
  if (origin != current)
    {
      lw_session_remove_inferior (self->session, origin);
      lw_inferior_set_target (current, target, _ ("Ready"));
    }

  g_clear_pointer (&self->log, lw_merged_log_free);
  g_clear_pointer (&self->warning, g_free);
  g_hash_table_remove_all (self->problems);
  self->size = 0;
  self->debugs_none = FALSE;
  self->has_chosen = FALSE;
  lw_world_cancel_updates (self);
  g_signal_emit_by_name (self, "changed");
}

static void
on_discarded (LwWorld *self, LwInferior *inferior)
{
  if (self->target != NULL)
    lw_session_set_inferior (self->session, inferior);
  lw_world_end (self);
}

static void
on_inferiors_changed (
    LwWorld *self, guint position, guint n_removed, guint n_added, GListModel *all)
{
  for (guint i = position; i < position + n_added; i++)
    {
      g_autoptr (LwInferior) inferior = g_list_model_get_item (all, i);

      g_signal_connect_object (inferior, "job-wanted", G_CALLBACK (on_job_wanted), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (inferior, "discarded", G_CALLBACK (on_discarded), self,
                               G_CONNECT_SWAPPED);
    }
}

LwWorld *
lw_world_new (LwSession *session)
{
  LwWorld *self = g_object_new (LW_TYPE_WORLD, NULL);

  self->session = session;
  g_signal_connect_object (lw_session_get_inferiors (session), "items-changed",
                           G_CALLBACK (on_inferiors_changed), self, G_CONNECT_SWAPPED);
  return self;
}

static void
lw_world_finalize (GObject *object)
{
  LwWorld *self = LW_WORLD (object);

  g_clear_object (&self->last_launcher);
  g_ptr_array_unref (self->ranks);
  g_hash_table_unref (self->problems);

  G_OBJECT_CLASS (lw_world_parent_class)->finalize (object);
}

static void
lw_world_class_init (LwWorldClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_world_finalize;

  g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
lw_world_init (LwWorld *self)
{
  self->patience = LW_DEFAULT_PATIENCE;
  self->ranks = g_ptr_array_new_with_free_func (g_object_unref);
  self->problems = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}
