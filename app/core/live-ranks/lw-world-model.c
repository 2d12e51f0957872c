#include "core/live-ranks/lw-world-model.h"

/* How long the others wait for a slow rank, before they are shown without it. */
#define GRACE_MSEC 1000

typedef struct
{
  LwWorld *world;
  GHashTable *entries; /* by their ranks */
  guint n_requests;
  guint show_source;
} LwWorldModelPrivate;

typedef struct
{
  LwLiveRank *rank;
  LwView *view; /* that was last asked about, in this epoch */
  guint epoch;
  LwJob *job; /* NULL once the reading is of that view */
  gpointer reading;
  GDestroyNotify free_reading;
} Entry;

typedef struct
{
  LwWorldModel *model;
  Entry *entry; /* it outlasts a job that is not cancelled */
} Request;

enum
{
  PROP_WORLD = 1
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwWorldModel, lw_world_model, LW_TYPE_MODEL)

static LwWorldModelPrivate *
get_private (gpointer self)
{
  return lw_world_model_get_instance_private (LW_WORLD_MODEL (self));
}

LwWorld *
lw_world_model_get_world (gpointer self)
{
  return get_private (self)->world;
}

static void
entry_outdate (Entry *entry)
{
  g_clear_pointer (&entry->job, lw_job_cancel_and_unref);
  g_clear_pointer (&entry->view, lw_view_unref);
}

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  entry_outdate (entry);
  g_clear_pointer (&entry->reading, entry->free_reading);
  g_object_unref (entry->rank);
  g_free (entry);
}

static LwView *
get_view (LwLiveRank *rank)
{
  return lw_live_rank_is_stopped (rank) ? lw_inferior_get_view (lw_live_rank_get_inferior (rank))
                                        : NULL;
}

static gboolean
is_of_present (const Entry *entry)
{
  return entry->view != NULL && entry->view == get_view (entry->rank) &&
         entry->epoch == lw_inferior_get_epoch (lw_live_rank_get_inferior (entry->rank));
}

gpointer
lw_world_model_get_reading (gpointer self, LwLiveRank *rank)
{
  const Entry *entry = g_hash_table_lookup (get_private (self)->entries, rank);

  return entry != NULL && entry->job == NULL && is_of_present (entry) ? entry->reading : NULL;
}

gpointer
lw_world_model_get_last_reading (gpointer self, LwLiveRank *rank)
{
  const Entry *entry = g_hash_table_lookup (get_private (self)->entries, rank);

  return entry != NULL ? entry->reading : NULL;
}

static gboolean
show (gpointer self)
{
  get_private (self)->show_source = 0;
  LW_WORLD_MODEL_GET_CLASS (self)->show (self);
  return G_SOURCE_REMOVE;
}

static void
queue_show (LwWorldModel *self)
{
  LwWorldModelPrivate *priv = get_private (self);

  if (priv->n_requests == 0)
    g_clear_handle_id (&priv->show_source, g_source_remove);
  if (priv->show_source == 0)
    priv->show_source = g_timeout_add (priv->n_requests > 0 ? GRACE_MSEC : 0, show, self);
}

static void
run_request (LwJob *job, gpointer data)
{
  Request *request = data;
  Entry *entry = request->entry;
  g_autoptr (LwLiveRank) rank = g_object_ref (entry->rank);
  g_autoptr (LwInferior) inferior = g_object_ref (lw_live_rank_get_inferior (rank));
  g_autoptr (LwView) view = lw_view_ref (entry->view);
  LwWorldModelClass *klass = LW_WORLD_MODEL_GET_CLASS (request->model);
  gpointer reading = klass->read (request->model, rank, job, view);

  if (lw_job_is_cancelled (job))
    {
      g_clear_pointer (&reading, klass->free_reading);
      return;
    }
  g_clear_pointer (&entry->reading, klass->free_reading);
  entry->reading = reading;
  g_clear_pointer (&entry->job, lw_job_unref);
}

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  get_private (request->model)->n_requests--;
  queue_show (request->model);
  g_object_unref (request->model);
}

static void
ask (LwWorldModel *self, LwLiveRank *rank)
{
  LwWorldModelPrivate *priv = get_private (self);
  LwInferior *inferior = lw_live_rank_get_inferior (rank);
  Entry *entry = g_hash_table_lookup (priv->entries, rank);
  Request *request;

  if (entry == NULL)
    {
      entry = g_new (Entry, 1);
      *entry = (Entry){ g_object_ref (rank),
                        .free_reading = LW_WORLD_MODEL_GET_CLASS (self)->free_reading };
      g_hash_table_insert (priv->entries, rank, entry);
    }
  if (is_of_present (entry) && (entry->job == NULL || !lw_job_is_cancelled (entry->job)))
    return;

  entry_outdate (entry);
  entry->view = lw_view_ref (get_view (rank));
  entry->epoch = lw_inferior_get_epoch (inferior);
  request = g_new (Request, 1);
  *request = (Request){ g_object_ref (self), entry };
  priv->n_requests++;
  entry->job = lw_job_ref (
      lw_inferior_start_job (inferior, LW_PRIORITY_VISIBLE, run_request, request, request_free));
}

static void
outdate_all (LwWorldModel *self)
{
  GHashTableIter iter;
  Entry *entry;

  g_hash_table_iter_init (&iter, get_private (self)->entries);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &entry))
    entry_outdate (entry);
}

static void
update (LwWorldModel *self)
{
  LwWorldModelPrivate *priv = get_private (self);
  LwWorldModelClass *klass = LW_WORLD_MODEL_GET_CLASS (self);
  const GPtrArray *ranks = lw_world_get_ranks (priv->world);

  if (ranks->len == 0)
    g_hash_table_remove_all (priv->entries);
  if (klass->follow != NULL && klass->follow (self))
    outdate_all (self);

  for (guint i = 0; lw_model_is_held (self) && i < ranks->len; i++)
    if (get_view (lw_live_rank_at (ranks, i)) != NULL)
      ask (self, lw_live_rank_at (ranks, i));

  if (priv->n_requests > 0 && ranks->len > 0)
    queue_show (self);
  else
    klass->show (self);
}

void
lw_world_model_read_again (gpointer self)
{
  outdate_all (self);
  update (self);
}

/* A debugger that is silent is not waited for. */
static gboolean
lw_world_model_is_busy (LwModel *model)
{
  LwWorldModelPrivate *priv = get_private (model);
  GHashTableIter iter;
  Entry *entry;

  g_hash_table_iter_init (&iter, priv->entries);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &entry))
    if (entry->job != NULL && !lw_job_is_finished (entry->job) && is_of_present (entry))
      return TRUE;
  return priv->show_source != 0;
}

static void
lw_world_model_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  get_private (object)->world = g_value_dup_object (value);
}

static void
lw_world_model_constructed (GObject *object)
{
  G_OBJECT_CLASS (lw_world_model_parent_class)->constructed (object);

  g_signal_connect_object (get_private (object)->world, "changed", G_CALLBACK (update), object,
                           G_CONNECT_SWAPPED);
  g_signal_connect (object, "held", G_CALLBACK (update), NULL);
}

static void
lw_world_model_finalize (GObject *object)
{
  LwWorldModelPrivate *priv = get_private (object);

  g_clear_handle_id (&priv->show_source, g_source_remove);
  g_hash_table_unref (priv->entries);
  g_object_unref (priv->world);

  G_OBJECT_CLASS (lw_world_model_parent_class)->finalize (object);
}

static void
lw_world_model_class_init (LwWorldModelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = lw_world_model_set_property;
  object_class->constructed = lw_world_model_constructed;
  object_class->finalize = lw_world_model_finalize;
  LW_MODEL_CLASS (klass)->is_busy = lw_world_model_is_busy;

  g_object_class_install_property (
      object_class, PROP_WORLD,
      g_param_spec_object ("world", NULL, NULL, LW_TYPE_WORLD,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
}

static void
lw_world_model_init (LwWorldModel *self)
{
  get_private (self)->entries = g_hash_table_new_full (NULL, NULL, NULL, entry_free);
}
