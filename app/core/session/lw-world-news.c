/* What the user is shown and told as a job's ranks stop, fail and end. */

#include "core/session/lw-world-private.h"

#include <glib/gi18n.h>
#include <signal.h>

#include "core/base/lw-text.h"
#include "core/session/lw-shared-gpus.h"

static gboolean
is_new_incident (LwLiveRank *rank)
{
  return rank->has_news && lw_live_rank_is_at_incident (rank);
}

static gboolean
is_new_stop (LwLiveRank *rank)
{
  return rank->has_news && lw_live_rank_is_stopped (rank);
}

static gboolean
is_new_failure (LwLiveRank *rank)
{
  return rank->has_news && lw_live_rank_has_failed (rank);
}

static gboolean
is_left (LwLiveRank *rank)
{
  return lw_live_rank_get_inferior (rank) != NULL && !lw_live_rank_has_ended (rank);
}

static LwLiveRank *
find_first (LwWorld *self, gboolean (*test) (LwLiveRank *rank))
{
  for (guint i = 0; i < self->ranks->len; i++)
    if (test (lw_live_rank_at (self->ranks, i)))
      return lw_live_rank_at (self->ranks, i);
  return NULL;
}

/* NULL to stay. A rank that is stopped is left only for one that has gone wrong. */
static LwLiveRank *
choose_next (LwWorld *self, LwLiveRank *current)
{
  LwLiveRank *next = find_first (self, is_new_incident);

  if (lw_live_rank_is_at_incident (current))
    return NULL;
  if (next != NULL || lw_live_rank_is_stopped (current))
    return next;
  if (find_first (self, is_left) == NULL)
    return lw_live_rank_has_failed (current) ? NULL : find_first (self, is_new_failure);
  return find_first (self, current->has_news ? lw_live_rank_is_stopped : is_new_stop);
}

/* A launcher ends the job when one rank fails, so it learns of none until all have ended. */
static void
release_ranks (LwWorld *self)
{
  for (guint i = 0; i < self->ranks->len; i++)
    {
      LwLiveRank *rank = lw_live_rank_at (self->ranks, i);
      g_autoptr (LwMachine) machine = g_steal_pointer (&rank->machine);

      if (machine != NULL)
        lw_machine_detach (machine,
                           lw_live_rank_get_state (rank) == LW_RANK_EXITED
                               ? lw_inferior_get_exit_status (lw_live_rank_get_inferior (rank))
                               : 128 + SIGKILL);
    }
}

static void
advise (LwWorld *self, const char *advice)
{
  LwInferior *inferior = lw_session_get_inferior (self->session);

  lw_log_add (lw_session_get_log (self->session), LW_LOG_WARNING, "%s", advice);
  if (!lw_inferior_needs_restart (inferior))
    lw_inferior_set_advice (inferior, advice, FALSE);
}

void
lw_world_take_news (LwWorld *self)
{
  LwLiveRank *current = lw_world_get_current (self);
  LwLiveRank *next = current != NULL ? choose_next (self, current) : NULL;
  g_autofree char *failed = lw_live_ranks_describe (self->ranks, is_new_failure);
  g_autofree char *advice = NULL;

  for (guint i = 0; i < self->ranks->len; i++)
    lw_live_rank_at (self->ranks, i)->has_news = FALSE;
  if (next != NULL)
    {
      self->has_chosen = TRUE;
      lw_session_set_inferior (self->session, lw_live_rank_get_inferior (next));
      if (lw_live_rank_is_stopped (next))
        g_signal_emit_by_name (self->session, "stopped");
    }

  if (find_first (self, is_left) == NULL)
    release_ranks (self);
  else if (failed != NULL)
    advise (self, advice = g_strdup_printf (
                      _ ("The job goes on without %s. The others can be debugged until they wait "
                         "for what is missing. Output says what happened."),
                      failed));
}

/* A move dismisses the banner, so the Ranks dock keeps the warning. */
void
lw_world_warn (LwWorld *self)
{
  g_autofree char *warning = lw_shared_gpus_explain (self->ranks);
  gboolean is_first = self->warning == NULL;

  if (lw_text_set (&self->warning, warning) && is_first)
    advise (self, warning);
}

/* Many ranks have the same. The loss of one that was running is only news. */
void
lw_world_report_problem (LwWorld *self, const char *message, LwInferior *inferior)
{
  LwLiveRank *rank = lw_inferior_find_addin (inferior, LW_TYPE_LIVE_RANK);
  g_autofree char *text = NULL;

  if ((lw_live_rank_has_ended (rank) && rank->pid != 0) ||
      (inferior != lw_session_get_inferior (self->session) &&
       g_hash_table_contains (self->problems, message)))
    return;

  g_hash_table_add (self->problems, g_strdup (message));
  text = g_strdup_printf (_ ("Rank %u: %s"), rank->number, message);
  g_signal_emit_by_name (self->session, "problem", text);
}

static void
end_origin (LwWorld *self, const char *message)
{
  const char *chosen = self->target->ranks;
  g_autofree char *all = lw_live_ranks_describe (self->ranks, NULL);
  g_autofree char *advice = NULL;

  lw_inferior_leave_view (self->origin, LW_STATE_EXITED, message);
  if (!self->debugs_none)
    advise (self,
            advice = g_strdup_printf (
                _ ("Nothing was debugged: the job had %s, and the choice was %s."), all, chosen));
}

static char *
describe_end (LwWorld *self, int status, const char *errors)
{
  gboolean has_ranks = self->ranks->len > 0;
  g_autofree char *cause =
      lw_launcher_find_cause (status != 0 || !has_ranks ? errors : "", has_ranks);

  return g_strchomp (g_strdup_printf (
      has_ranks ? _ ("“%s” ended with code %d. %s")
                : _ ("“%s” ended with code %d, and started no rank. %s"),
      self->target->launcher, status,
      *cause != '\0' || *errors == '\0' || status == 0 ? cause
                                                       : _ ("Terminal has what it printed.")));
}

/* It is a problem if the job never got going, and else an event. */
void
lw_world_report_end (LwWorld *self, int status, const char *errors)
{
  g_autofree char *message = describe_end (self, status, errors);

  if (self->ranks->len == 0)
    {
      lw_inferior_fail (self->origin, message);
      return;
    }

  for (LwLiveRank *rank; (rank = find_first (self, is_left)) != NULL;)
    lw_inferior_fail (lw_live_rank_get_inferior (rank), _ ("The launcher has ended this rank."));
  lw_world_update (self);
  lw_log_add (lw_session_get_log (self->session), status != 0 ? LW_LOG_ERROR : LW_LOG_INFO, "%s",
              message);

  if (lw_world_get_current (self) == NULL)
    end_origin (self, message);
  else if (lw_session_get_state (self->session) == LW_STATE_FAILED)
    lw_inferior_set_advice (lw_session_get_inferior (self->session), message, TRUE);
  if (status != 0 && self->ranks->len < self->size)
    g_signal_emit_by_name (self->session, "problem", message);
}
