/* Which ranks move, and when they have settled. Each stops by itself, and no stop holds up another
 * rank. But that one may be waiting in a call for a rank that is stopped, and only time tells. */

#include "core/session/lw-world-private.h"

#include <glib/gi18n.h>

#include "core/ranks/lw-rank-groups.h"

#define TICK_MSEC 250
/* For ranks that were running already, and for a user, who can see what is going on. */
#define BRIEF_PATIENCE G_TIME_SPAN_SECOND

const char *
lw_moved_ranks_get_name (LwMovedRanks moved)
{
  static const char *const names[] = { "all", "group", "one" };

  return names[moved];
}

LwMovedRanks
lw_world_get_moved (LwWorld *self)
{
  return self->moved;
}

void
lw_world_set_moved (LwWorld *self, LwMovedRanks moved)
{
  self->moved = moved;
  lw_world_begin_move (self, NULL);
  g_signal_emit_by_name (self, "changed");
  g_signal_emit_by_name (self->session, "changed-for-long");
}

static char *
dup_group_key (LwLiveRank *rank)
{
  g_autoptr (LwRank) described = lw_live_rank_describe (rank);

  return lw_rank_dup_key (described, NULL);
}

GPtrArray *
lw_world_list_moved (LwWorld *self)
{
  GPtrArray *inferiors = g_ptr_array_new_with_free_func (g_object_unref);
  LwLiveRank *current = lw_world_get_current (self);
  g_autofree char *group = NULL;

  if (current == NULL || self->moved == LW_MOVED_ONE)
    {
      g_ptr_array_add (inferiors, g_object_ref (lw_session_get_inferior (self->session)));
      return inferiors;
    }

  if (self->moved == LW_MOVED_GROUP)
    group = dup_group_key (current);
  for (guint i = 0; i < self->ranks->len; i++)
    {
      LwLiveRank *rank = lw_live_rank_at (self->ranks, i);
      LwInferior *inferior = lw_live_rank_get_inferior (rank);
      g_autofree char *key = group != NULL ? dup_group_key (rank) : NULL;

      if (inferior != NULL && !lw_inferior_is_silent (inferior) && g_strcmp0 (key, group) == 0)
        g_ptr_array_add (inferiors, g_object_ref (inferior));
    }
  return inferiors;
}

void
lw_world_note_progress (LwWorld *self)
{
  self->last_progress = g_get_monotonic_time ();
}

void
lw_world_begin_move (LwWorld *self, const GPtrArray *inferiors)
{
  self->has_chosen = self->target != NULL;
  g_hash_table_remove_all (self->problems);
  for (guint i = 0; i < self->ranks->len; i++)
    lw_live_rank_at (self->ranks, i)->is_moved = FALSE;
  for (guint i = 0; self->ranks->len > 0 && inferiors != NULL && i < inferiors->len; i++)
    if (inferiors->pdata[i] != self->origin)
      LW_LIVE_RANK (lw_inferior_find_addin (inferiors->pdata[i], LW_TYPE_LIVE_RANK))->is_moved =
          TRUE;
  lw_world_note_progress (self);
}

void
lw_world_set_patience (LwWorld *self, GTimeSpan patience)
{
  self->patience = patience;
}

static gboolean
expects_ranks (LwWorld *self)
{
  return lw_world_is_alive (self) && self->ranks->len < MAX (self->size, 1);
}

/* With no rank that others could be waiting for, a run takes as long as it takes. */
static gboolean
is_moving (LwWorld *self, gint64 last_sign, GTimeSpan patience)
{
  gboolean awaits_moved = expects_ranks (self) && !self->has_chosen;
  gboolean awaits_any = awaits_moved;
  gboolean is_any_held = FALSE;

  for (guint i = 0; i < self->ranks->len; i++)
    {
      LwLiveRank *rank = lw_live_rank_at (self->ranks, i);
      gboolean is_under_way = lw_live_rank_is_under_way (rank);

      awaits_any |= is_under_way;
      awaits_moved |= is_under_way && rank->is_moved;
      is_any_held |= lw_live_rank_is_stopped (rank) || lw_live_rank_has_failed (rank);
    }
  return awaits_any && (!is_any_held || g_get_monotonic_time () - last_sign <
                                            (awaits_moved ? patience : BRIEF_PATIENCE));
}

/* A debugger that hangs must not keep the user from the other ranks. */
static gboolean
is_moving_for_user (LwWorld *self)
{
  return is_moving (self, self->last_progress, BRIEF_PATIENCE);
}

static gboolean
is_moving_for_script (LwWorld *self)
{
  return is_moving (self, MAX (self->last_progress, self->last_work), self->patience);
}

gboolean
lw_world_is_in_step (LwWorld *self)
{
  gboolean has_moved = FALSE;

  for (guint i = 0; i < self->ranks->len && !has_moved; i++)
    has_moved = lw_live_rank_at (self->ranks, i)->is_moved &&
                lw_live_rank_is_under_way (lw_live_rank_at (self->ranks, i));
  return has_moved && is_moving_for_user (self);
}

gboolean
lw_world_is_starting (LwWorld *self)
{
  for (guint i = 0; i < self->ranks->len; i++)
    if (lw_live_rank_get_state (lw_live_rank_at (self->ranks, i)) == LW_RANK_STARTING)
      return TRUE;
  return expects_ranks (self) && is_moving_for_script (self);
}

static gboolean
has_news (LwWorld *self)
{
  for (guint i = 0; i < self->ranks->len; i++)
    if (lw_live_rank_at (self->ranks, i)->has_news)
      return TRUE;
  return FALSE;
}

/* When the last rank has ended, the launcher still has their output to pass on. */
gboolean
lw_world_is_settled (LwWorld *self)
{
  gboolean is_any_left = FALSE;

  for (guint i = 0; i < self->ranks->len; i++)
    is_any_left |= lw_live_rank_get_inferior (lw_live_rank_at (self->ranks, i)) != NULL &&
                   !lw_live_rank_has_ended (lw_live_rank_at (self->ranks, i));
  return is_any_left ? !is_moving_for_script (self) && !has_news (self) : !lw_world_is_alive (self);
}

char *
lw_world_dup_summary (LwWorld *self)
{
  g_autofree char *running = lw_live_ranks_describe (self->ranks, lw_live_rank_is_under_way);
  g_autofree char *failed = lw_live_ranks_describe (self->ranks, lw_live_rank_has_failed);

  if (running != NULL && failed != NULL)
    return g_strdup_printf (_ ("%s running, %s failed"), running, failed);
  if (running != NULL)
    return g_strdup_printf (_ ("%s running"), running);
  return failed != NULL ? g_strdup_printf (_ ("%s failed"), failed) : NULL;
}

static gboolean
is_any_under_way (LwWorld *self)
{
  for (guint i = 0; i < self->ranks->len; i++)
    if (lw_live_rank_is_under_way (lw_live_rank_at (self->ranks, i)))
      return TRUE;
  return expects_ranks (self);
}

void
lw_world_update (LwWorld *self)
{
  if (!is_moving_for_user (self))
    {
      lw_merged_log_flush (self->log);
      lw_world_take_news (self);
    }
  lw_world_warn (self);

  self->is_changed = FALSE;
  g_clear_handle_id (&self->update_source, g_source_remove);
  g_signal_emit_by_name (self, "changed");
  g_signal_emit_by_name (self->session, "changed-for-long");
}

/* A debugger that is at work, as on a condition or a step of warps, is getting somewhere. */
static void
look_for_work (LwWorld *self)
{
  guint n_answered = 0;

  for (guint i = 0; i < self->ranks->len; i++)
    {
      LwLiveRank *rank = lw_live_rank_at (self->ranks, i);
      LwBackend *backend = lw_live_rank_is_under_way (rank)
                               ? lw_inferior_get_backend (lw_live_rank_get_inferior (rank))
                               : NULL;

      if (backend != NULL)
        n_answered += lw_backend_get_n_answered (backend);
      if (lw_live_rank_get_state (rank) == LW_RANK_STARTING ||
          (backend != NULL && lw_backend_is_silent (backend, G_MAXINT64)))
        self->last_work = g_get_monotonic_time ();
    }
  if (n_answered != self->n_answered)
    self->last_work = g_get_monotonic_time ();
  self->n_answered = n_answered;
}

static gboolean
on_tick (gpointer data)
{
  LwWorld *self = data;

  look_for_work (self);
  if (self->is_changed || has_news (self))
    lw_world_update (self);
  if (is_any_under_way (self))
    return G_SOURCE_CONTINUE;
  self->tick_source = 0;
  return G_SOURCE_REMOVE;
}

/* While ranks move, the ticks do it, so that a quick step is shown once. */
static gboolean
on_idle (gpointer data)
{
  LwWorld *self = data;

  self->update_source = 0;
  if (!is_any_under_way (self))
    g_clear_handle_id (&self->tick_source, g_source_remove);
  else if (self->tick_source == 0)
    self->tick_source = g_timeout_add (TICK_MSEC, on_tick, self);

  if (self->tick_source == 0 || !lw_world_is_in_step (self))
    lw_world_update (self);
  return G_SOURCE_REMOVE;
}

void
lw_world_queue_update (LwWorld *self)
{
  self->is_changed = TRUE;
  if (self->update_source == 0)
    self->update_source = g_idle_add_full (G_PRIORITY_DEFAULT, on_idle, self, NULL);
}

void
lw_world_cancel_updates (LwWorld *self)
{
  self->is_changed = FALSE;
  g_clear_handle_id (&self->update_source, g_source_remove);
  g_clear_handle_id (&self->tick_source, g_source_remove);
}
