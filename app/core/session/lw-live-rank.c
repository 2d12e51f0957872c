#include "core/session/lw-live-rank.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-rank-list.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/recording/lw-host-stack.h"
#include "core/session/lw-live-python.h"
#include "core/system/lw-python.h"

enum
{
  CHANGED,
  PROGRESSED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwLiveRank, lw_live_rank, LW_TYPE_ADDIN)

LwLiveRank *
lw_live_rank_new (guint number, LwGreeting *greeting)
{
  LwLiveRank *self = g_object_new (LW_TYPE_LIVE_RANK, NULL);

  self->number = number;
  self->greeting = greeting;
  return self;
}

LwInferior *
lw_live_rank_get_inferior (LwLiveRank *self)
{
  return lw_addin_get_inferior (self);
}

LwRankState
lw_live_rank_get_state (LwLiveRank *self)
{
  LwInferior *inferior = lw_addin_get_inferior (self);

  if (inferior == NULL)
    return LW_RANK_NOT_DEBUGGED;
  if (lw_inferior_is_silent (inferior))
    return LW_RANK_LOST;

  switch (lw_inferior_get_state (inferior))
    {
    case LW_STATE_RUNNING:
      return lw_inferior_is_starting (inferior) ? LW_RANK_STARTING : LW_RANK_RUNNING;
    case LW_STATE_STOPPED:
      return LW_RANK_STOPPED;
    case LW_STATE_EXITED:
      return lw_inferior_runs_script (inferior) ? LW_RANK_RUNNING : LW_RANK_EXITED;
    default:
      return LW_RANK_LOST;
    }
}

gboolean
lw_live_rank_is_under_way (LwLiveRank *self)
{
  LwRankState state = lw_live_rank_get_state (self);

  return state == LW_RANK_STARTING || state == LW_RANK_RUNNING;
}

gboolean
lw_live_rank_is_stopped (LwLiveRank *self)
{
  return lw_live_rank_get_state (self) == LW_RANK_STOPPED;
}

gboolean
lw_live_rank_has_ended (LwLiveRank *self)
{
  LwInferior *inferior = lw_addin_get_inferior (self);

  return inferior != NULL && lw_inferior_get_state (inferior) != LW_STATE_RUNNING &&
         lw_inferior_get_backend (inferior) == NULL && !lw_inferior_runs_script (inferior);
}

gboolean
lw_live_rank_has_failed (LwLiveRank *self)
{
  LwRankState state = lw_live_rank_get_state (self);

  return state == LW_RANK_LOST || (state == LW_RANK_EXITED &&
                                   lw_inferior_get_exit_status (lw_addin_get_inferior (self)) != 0);
}

gboolean
lw_live_rank_is_at_incident (LwLiveRank *self)
{
  const LwStop *stop =
      lw_live_rank_is_stopped (self) ? lw_inferior_get_stop (lw_addin_get_inferior (self)) : NULL;

  return stop != NULL && (stop->reason == LW_STOP_SIGNAL || stop->reason == LW_STOP_EXCEPTION ||
                          stop->reason == LW_STOP_API_ERROR);
}

static void
describe_stop (LwLiveRank *self, LwRank *rank)
{
  const LwStop *stop = lw_inferior_get_stop (lw_addin_get_inferior (self));
  const char *what = lw_live_rank_is_at_incident (self) ? stop->description : NULL;
  g_autofree char *library = lw_frame_dup_origin (self->place);

  rank->file = g_strdup (self->place->file);
  rank->line = self->place->line;
  if (self->python_stack != NULL)
    rank->stacks[LW_STACK_PYTHON] = g_ptr_array_ref (self->python_stack);
  if (rank->file != NULL)
    rank->detail = g_strdup (what);
  else
    /* Translators: “stopped”, or what has gone wrong, and a function or a library. */
    rank->detail = g_strdup_printf (_ ("%s in %s"), what != NULL ? what : _ ("stopped"),
                                    self->place->function != NULL ? self->place->function
                                    : *library != '\0'            ? library
                                                                  : "???");
}

LwRank *
lw_live_rank_describe (LwLiveRank *self)
{
  LwInferior *inferior = lw_addin_get_inferior (self);
  LwRank *rank = lw_rank_new ((int) self->number);

  rank->host = g_strdup (self->greeting->host);
  rank->pid = self->pid;
  rank->state = lw_live_rank_get_state (self);
  rank->has_failed = lw_live_rank_has_failed (self) || lw_live_rank_is_at_incident (self);
  rank->is_set_aside = inferior == NULL;

  if (rank->state == LW_RANK_STOPPED && self->place != NULL)
    describe_stop (self, rank);
  else if (inferior != NULL && lw_inferior_is_silent (inferior))
    rank->detail = g_strdup (_ ("The debugger is not answering."));
  else if (rank->state == LW_RANK_EXITED || rank->state == LW_RANK_LOST)
    rank->detail = g_strdup (lw_inferior_get_message (inferior));
  return rank;
}

char *
lw_live_ranks_describe (const GPtrArray *ranks, gboolean (*test) (LwLiveRank *rank))
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < ranks->len; i++)
    if (test == NULL || test (lw_live_rank_at (ranks, i)))
      g_array_append_val (numbers, lw_live_rank_at (ranks, i)->number);
  return numbers->len > 0 ? lw_rank_list_describe ((guint *) numbers->data, numbers->len) : NULL;
}

static void
note_pid (LwLiveRank *self)
{
  LwBackend *backend = lw_inferior_get_backend (lw_addin_get_inferior (self));

  if (backend != NULL && lw_backend_get_pid (backend) != 0)
    self->pid = lw_backend_get_pid (backend);
}

static void
on_inferior_changed (LwLiveRank *self)
{
  LwRankState before = self->told_state;

  note_pid (self);
  self->told_state = lw_live_rank_get_state (self);
  if (self->told_state == before)
    return;

  self->is_moved |= before == LW_RANK_STOPPED && lw_live_rank_is_under_way (self);
  self->has_news = !lw_live_rank_is_under_way (self);
  g_signal_emit (self, signals[PROGRESSED], 0);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
on_invalidated (LwLiveRank *self)
{
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
on_library_loaded (LwLiveRank *self, const char *path)
{
  on_inferior_changed (self);
  g_signal_emit (self, signals[PROGRESSED], 0);
  if (strstr (path, "/libcuda.so") == NULL)
    return;
  self->has_driver = TRUE;
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
lw_live_rank_attach (LwAddin *addin, LwInferior *inferior)
{
  g_signal_connect_object (inferior, "changed", G_CALLBACK (on_inferior_changed), addin,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (inferior, "invalidated", G_CALLBACK (on_invalidated), addin,
                           G_CONNECT_SWAPPED);
}

static void
lw_live_rank_connect (LwAddin *addin, LwBackend *backend)
{
  g_signal_connect_object (backend, "library-loaded", G_CALLBACK (on_library_loaded), addin,
                           G_CONNECT_SWAPPED);
}

static void
note_used_gpus (LwLiveRank *self, LwJob *job, const LwView *view)
{
  g_autoptr (GArray) contexts = lw_gdb_list_contexts (job);

  for (guint i = 0; contexts != NULL && i < contexts->len; i++)
    for (guint j = 0; j < view->devices->len; j++)
      {
        const LwDevice *device = g_ptr_array_index (view->devices, j);

        if (device->id == g_array_index (contexts, LwGpuContext, i).device &&
            *device->pci_bus != '\0')
          g_hash_table_add (self->used_gpus, g_strdup (device->pci_bus));
      }
}

static gboolean
is_users (LwSourceMap *map, const LwFrame *frame)
{
  g_autofree char *path = lw_source_map_resolve (map, frame->file);

  return path != NULL && !lw_source_map_is_external (map, frame->file);
}

/* A rank that is in none of the user's compiled code is where its script is. */
static void
note_python_stack (LwLiveRank *self, LwJob *job, LwView *view)
{
  LwInferior *inferior = lw_addin_get_inferior (self);
  LwSourceMap *map = lw_inferior_get_source_map (inferior);
  g_autoptr (GPtrArray) frames = lw_live_python_read_stack (inferior, job, view);

  if (frames->len == 0 || lw_job_is_cancelled (job))
    return;

  self->python_stack = lw_frames_new ();
  for (guint i = 0; i < frames->len; i++)
    g_ptr_array_add (self->python_stack,
                     lw_frame_copy (&((LwHostFrame *) frames->pdata[i])->frame));
  if (view->kernel != NULL ? view->frame->file == NULL : !is_users (map, view->frame))
    {
      lw_frame_free (self->place);
      self->place = lw_frame_copy (&lw_host_frames_find_own (frames, map)->frame);
    }
}

static void
lw_live_rank_examine_stop (LwAddin *addin, LwJob *job, LwStop *stop, LwView *view)
{
  LwLiveRank *self = LW_LIVE_RANK (addin);

  g_clear_pointer (&self->place, lw_frame_free);
  self->place = lw_frame_copy (view->frame);
  g_clear_pointer (&self->python_stack, g_ptr_array_unref);
  if (self->machine == NULL || stop->reason == LW_STOP_STEP)
    return;

  if (lw_python_is_target (lw_inferior_get_target (lw_addin_get_inferior (self))))
    note_python_stack (self, job, view);
  if (view->devices->len > 0 && !lw_job_is_cancelled (job))
    note_used_gpus (self, job, view);
}

static void
lw_live_rank_finalize (GObject *object)
{
  LwLiveRank *self = LW_LIVE_RANK (object);

  lw_greeting_free (self->greeting);
  g_clear_object (&self->machine);
  g_clear_pointer (&self->place, lw_frame_free);
  g_clear_pointer (&self->python_stack, g_ptr_array_unref);
  g_hash_table_unref (self->used_gpus);

  G_OBJECT_CLASS (lw_live_rank_parent_class)->finalize (object);
}

static void
lw_live_rank_class_init (LwLiveRankClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_live_rank_finalize;
  LW_ADDIN_CLASS (klass)->attach = lw_live_rank_attach;
  LW_ADDIN_CLASS (klass)->connect = lw_live_rank_connect;
  LW_ADDIN_CLASS (klass)->examine_stop = lw_live_rank_examine_stop;

  signals[CHANGED] =
      g_signal_new ("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[PROGRESSED] =
      g_signal_new ("progressed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_live_rank_init (LwLiveRank *self)
{
  self->is_moved = TRUE;
  self->used_gpus = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}
