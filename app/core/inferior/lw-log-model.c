#include "core/inferior/lw-log-model.h"

typedef struct
{
  LwLog *log;
  const char *empty_notice;
} LwLogModelPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (LwLogModel, lw_log_model, LW_TYPE_MODEL)

static LwLogModelPrivate *
get_private (gpointer self)
{
  return lw_log_model_get_instance_private (LW_LOG_MODEL (self));
}

static void
update_notice (LwLogModel *self)
{
  LwLogModelPrivate *priv = get_private (self);
  const char *notice = *lw_log_get_text (priv->log) == '\0' ? priv->empty_notice : NULL;

  if (g_strcmp0 (notice, lw_model_get_notice (self)) == 0)
    return;
  lw_model_set_notice (self, notice);
  lw_model_changed (self);
}

void
lw_log_model_set_log (gpointer self, LwLog *log, const char *empty_notice)
{
  *get_private (self) = (LwLogModelPrivate){ g_object_ref (log), empty_notice };
  g_signal_connect_object (log, "added", G_CALLBACK (update_notice), self, G_CONNECT_SWAPPED);
  update_notice (self);
}

LwLog *
lw_log_model_get_log (gpointer self)
{
  return get_private (self)->log;
}

void
lw_log_model_clear (gpointer self)
{
  lw_log_clear (get_private (self)->log);
  update_notice (self);
}

static void
lw_log_model_describe (LwModel *model, JsonBuilder *builder)
{
  lw_json_add_string (builder, "text", lw_log_get_text (get_private (model)->log));
}

static void
lw_log_model_finalize (GObject *object)
{
  g_clear_object (&get_private (object)->log);

  G_OBJECT_CLASS (lw_log_model_parent_class)->finalize (object);
}

static void
lw_log_model_class_init (LwLogModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_log_model_finalize;
  LW_MODEL_CLASS (klass)->describe = lw_log_model_describe;
}

static void
lw_log_model_init (LwLogModel *self)
{
}
