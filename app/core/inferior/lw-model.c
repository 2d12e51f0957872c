#include "core/inferior/lw-model.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

/* How long old values may stay on screen while the new ones are on their way. */
#define GRACE_MSEC 400

typedef struct
{
  LwInferior *inferior;
  GSignalGroup *inferior_signals;
  GPtrArray *children;
  LwJob *job;
  guint holds;
  gboolean current;
  gboolean forgotten;
  gboolean is_recording;
  gboolean is_recalled; /* its values are of the past */
  guint forget_source;
  char *notice;
} LwModelPrivate;

typedef struct
{
  LwModel *model;
  LwView *view;
} Refresh;

enum
{
  PROP_INFERIOR = 1
};
static guint changed_signal;
static guint held_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwModel, lw_model, G_TYPE_OBJECT)

static LwModelPrivate *
get_private (gpointer self)
{
  return lw_model_get_instance_private (LW_MODEL (self));
}

LwInferior *
lw_model_get_inferior (gpointer self)
{
  return get_private (self)->inferior;
}

/* Whether the values belong to the inferior's present view. */
gboolean
lw_model_is_current (gpointer self)
{
  return get_private (self)->current || LW_MODEL_GET_CLASS (self)->refresh == NULL;
}

static gboolean
is_refreshing (gpointer self)
{
  LwJob *job = get_private (self)->job;

  return job != NULL && !lw_job_is_finished (job);
}

/* Whether more is still to come, at any priority. */
gboolean
lw_model_is_busy (gpointer self)
{
  GPtrArray *children = get_private (self)->children;

  for (guint i = 0; i < children->len; i++)
    if (lw_model_is_busy (children->pdata[i]))
      return TRUE;
  return is_refreshing (self) ||
         (LW_MODEL_GET_CLASS (self)->is_busy != NULL && LW_MODEL_GET_CLASS (self)->is_busy (self));
}

void
lw_model_add_child (gpointer self, gpointer child)
{
  g_ptr_array_add (get_private (self)->children, LW_MODEL (child));
  for (guint i = 0; i < get_private (self)->holds; i++)
    lw_model_hold (child);
}

void
lw_model_describe (gpointer self, JsonBuilder *builder)
{
  GPtrArray *children = get_private (self)->children;

  if (LW_MODEL_GET_CLASS (self)->describe != NULL)
    LW_MODEL_GET_CLASS (self)->describe (self, builder);
  for (guint i = 0; i < children->len; i++)
    lw_model_describe (children->pdata[i], builder);
}

void
lw_model_take_expression (gpointer self, const char *expression, const LwFocus *focus)
{
  LW_MODEL_GET_CLASS (self)->take_expression (self, expression, focus);
}

/* A refresh that delivers in slices calls this after each. The last is announced for it. */
void
lw_model_changed (gpointer self)
{
  LwModelPrivate *priv = get_private (self);

  g_clear_handle_id (&priv->forget_source, g_source_remove);
  priv->current = TRUE;
  priv->forgotten = FALSE;
  g_signal_emit (self, changed_signal, 0);
}

/* For a refresh to say why there is nothing to show, and what to do; NULL if there is something. */
void
lw_model_set_notice (gpointer self, const char *notice)
{
  lw_text_set (&get_private (self)->notice, notice);
}

const char *
lw_model_get_notice (gpointer self)
{
  LwModelPrivate *priv = get_private (self);
  LwModelClass *klass = LW_MODEL_GET_CLASS (self);
  const char *own = klass->get_notice != NULL ? klass->get_notice (self) : NULL;

  if (own != NULL)
    return own;
  if (!priv->forgotten || klass->refresh == NULL)
    return priv->notice;

  switch (lw_inferior_get_state (priv->inferior))
    {
    case LW_STATE_RUNNING:
      return _ ("The program is running. Break All (Ctrl+Alt+Break) pauses it.");
    case LW_STATE_STOPPED:
      return lw_history_get_past (priv->inferior) != NULL
                 ? _ ("This was not recorded. Return to the present to see it.")
                 : _ ("Reading…");
    default:
      return _ ("Not debugging. Set a breakpoint and press F5.");
    }
}

static void
forget (gpointer self)
{
  LwModelPrivate *priv = get_private (self);

  g_clear_handle_id (&priv->forget_source, g_source_remove);
  priv->forgotten = TRUE;
  priv->is_recalled = FALSE;
  LW_MODEL_GET_CLASS (self)->forget (self);
  g_signal_emit (self, changed_signal, 0);
}

static gboolean
on_grace_over (gpointer self)
{
  get_private (self)->forget_source = 0;
  forget (self);
  return G_SOURCE_REMOVE;
}

static void
run_refresh (LwJob *job, gpointer data)
{
  Refresh *refresh = data;
  LwModelClass *klass = LW_MODEL_GET_CLASS (refresh->model);

  if (klass->needs_gpu_lists && refresh->view->gpu_error != NULL)
    {
      klass->forget (refresh->model);
      lw_model_set_notice (refresh->model, refresh->view->gpu_error);
    }
  else
    klass->refresh (refresh->model, job, refresh->view);

  if (!lw_job_is_cancelled (job))
    lw_model_changed (refresh->model);
}

static void
refresh_free (gpointer data)
{
  Refresh *refresh = data;

  g_object_unref (refresh->model);
  lw_view_unref (refresh->view);
  g_free (refresh);
}

static gboolean
is_wanted (gpointer self)
{
  LwModelPrivate *priv = get_private (self);

  return priv->holds > 0 || (priv->is_recording && lw_history_is_kept (priv->inferior));
}

static void
start_refresh (gpointer self, LwView *view)
{
  LwModelPrivate *priv = get_private (self);
  Refresh *refresh = g_new (Refresh, 1);

  *refresh = (Refresh){ g_object_ref (self), lw_view_ref (view) };
  priv->job = lw_job_ref (lw_inferior_start_job (
      priv->inferior, priv->holds > 0 ? LW_PRIORITY_VISIBLE : LW_PRIORITY_BACKGROUND, run_refresh,
      refresh, refresh_free));
  if (priv->is_recording)
    lw_history_add_job (priv->inferior, priv->job);
}

static void
recall (gpointer self, const LwRecord *record)
{
  LwModelPrivate *priv = get_private (self);
  LwModelClass *klass = LW_MODEL_GET_CLASS (self);

  if (priv->holds == 0 || klass->recall == NULL ||
      (klass->needs_gpu_lists && record->view->gpu_error != NULL))
    {
      forget (self);
      return;
    }

  lw_model_set_notice (self, NULL);
  klass->recall (self, record, lw_inferior_get_shown_view (priv->inferior));
  priv->is_recalled = TRUE;
  lw_model_changed (self);
}

/* Fetches again, now or when next looked at. Call it when the user changes what is to be shown.
 * Values of the past and of the present never stand in for each other, even for a moment. */
void
lw_model_queue_refresh (gpointer self)
{
  LwModelPrivate *priv = get_private (self);
  const LwRecord *past = lw_history_get_past (priv->inferior);
  LwView *view = lw_inferior_get_view (priv->inferior);
  gboolean is_coming = view != NULL || lw_inferior_get_state (priv->inferior) == LW_STATE_RUNNING;

  if (LW_MODEL_GET_CLASS (self)->refresh == NULL)
    return;

  g_clear_pointer (&priv->job, lw_job_cancel_and_unref);
  priv->current = FALSE;

  if (past != NULL)
    recall (self, past);
  else if (priv->holds == 0 || !is_coming || priv->forgotten || priv->is_recalled)
    forget (self);
  else if (priv->forget_source == 0)
    priv->forget_source = g_timeout_add (GRACE_MSEC, on_grace_over, self);

  if (view != NULL && is_wanted (self))
    start_refresh (self, view);
}

/* A dock that is out of sight has nothing more to forget at each step. */
static void
on_invalidated (LwModel *self)
{
  LwModelPrivate *priv = get_private (self);
  LwState state = lw_inferior_get_state (priv->inferior);
  gboolean is_over = state != LW_STATE_RUNNING && state != LW_STATE_STOPPED;

  if (LW_MODEL_GET_CLASS (self)->invalidate != NULL)
    LW_MODEL_GET_CLASS (self)->invalidate (self, is_over);
  if (is_wanted (self) || !priv->forgotten || is_over)
    lw_model_queue_refresh (self);
}

static void
on_marks_changed (LwModel *self)
{
  if (LW_MODEL_GET_CLASS (self)->update_marks != NULL)
    LW_MODEL_GET_CLASS (self)->update_marks (self);
}

void
lw_model_keep_recording (gpointer self)
{
  get_private (self)->is_recording = TRUE;
  lw_model_queue_refresh (self);
}

/* Somebody is looking. A model that nobody holds asks the debugger nothing, unless it records. */
void
lw_model_hold (gpointer self)
{
  LwModelPrivate *priv = get_private (self);

  if (priv->holds++ == 0 && (!priv->current || is_refreshing (self)))
    lw_model_queue_refresh (self);
  for (guint i = 0; i < priv->children->len; i++)
    lw_model_hold (priv->children->pdata[i]);
  if (priv->holds == 1)
    g_signal_emit (self, held_signal, 0);
}

gboolean
lw_model_is_held (gpointer self)
{
  return get_private (self)->holds > 0;
}

void
lw_model_release (gpointer self)
{
  LwModelPrivate *priv = get_private (self);

  if (--priv->holds == 0 && is_refreshing (self))
    lw_model_queue_refresh (self);
  for (guint i = 0; i < priv->children->len; i++)
    lw_model_release (priv->children->pdata[i]);
}

static void
lw_model_real_forget (LwModel *self)
{
}

static void
lw_model_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  LwModelPrivate *priv = get_private (object);
  gboolean is_first = priv->inferior == NULL;

  if (!g_set_object (&priv->inferior, g_value_get_object (value)))
    return;
  g_signal_group_set_target (priv->inferior_signals, priv->inferior);
  if (is_first)
    return;

  for (guint i = 0; i < priv->children->len; i++)
    g_object_set (priv->children->pdata[i], "inferior", priv->inferior, NULL);

  /* Another inferior's values must not stay on screen even for a moment. */
  if (LW_MODEL_GET_CLASS (object)->invalidate != NULL)
    LW_MODEL_GET_CLASS (object)->invalidate (LW_MODEL (object), TRUE);
  priv->forgotten = TRUE;
  lw_model_queue_refresh (object);
}

static void
lw_model_finalize (GObject *object)
{
  LwModelPrivate *priv = get_private (object);

  g_clear_handle_id (&priv->forget_source, g_source_remove);
  g_clear_pointer (&priv->job, lw_job_unref);
  g_ptr_array_unref (priv->children);
  g_clear_object (&priv->inferior_signals);
  g_clear_object (&priv->inferior);
  g_free (priv->notice);

  G_OBJECT_CLASS (lw_model_parent_class)->finalize (object);
}

static void
lw_model_class_init (LwModelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = lw_model_set_property;
  object_class->finalize = lw_model_finalize;
  klass->forget = lw_model_real_forget;

  g_object_class_install_property (
      object_class, PROP_INFERIOR,
      g_param_spec_object ("inferior", NULL, NULL, LW_TYPE_INFERIOR,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS));
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  held_signal = g_signal_new ("held", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                              NULL, G_TYPE_NONE, 0);
}

static void
lw_model_init (LwModel *self)
{
  LwModelPrivate *priv = get_private (self);

  priv->forgotten = TRUE;
  priv->children = g_ptr_array_new_with_free_func (g_object_unref);
  priv->inferior_signals = g_signal_group_new (LW_TYPE_INFERIOR);
  g_signal_group_connect_swapped (priv->inferior_signals, "invalidated",
                                  G_CALLBACK (on_invalidated), self);
  g_signal_group_connect_swapped (priv->inferior_signals, "faults-changed",
                                  G_CALLBACK (on_marks_changed), self);
  g_signal_group_connect_swapped (priv->inferior_signals, "marks-changed",
                                  G_CALLBACK (on_marks_changed), self);
}
