#include "core/run/lw-signals-model.h"

#include "core/run/lw-signals.h"

struct _LwSignalsModel
{
  LwModel parent_instance;
};

G_DEFINE_FINAL_TYPE (LwSignalsModel, lw_signals_model, LW_TYPE_MODEL)

static LwSignals *
get_signals (LwModel *self)
{
  return lw_inferior_get_signals (lw_model_get_inferior (self));
}

static void
lw_signals_model_describe (LwModel *self, JsonBuilder *builder)
{
  GListModel *list = lw_signals_get_list (get_signals (self));

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (LwSignal) signal = g_list_model_get_item (list, i);

      json_builder_begin_object (builder);
      lw_json_add_string (builder, "name", signal->name);
      lw_json_add_boolean (builder, "stop", signal->action.stops);
      lw_json_add_boolean (builder, "pass", signal->action.passes);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

/* Only what the user has changed. */
static void
lw_signals_model_save (LwModel *self, JsonObject *state)
{
  GListModel *list = lw_signals_get_list (get_signals (self));

  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (LwSignal) signal = g_list_model_get_item (list, i);
      JsonObject *action;

      json_object_remove_member (state, signal->name);
      if (lw_signal_action_equal (signal->action, signal->usual))
        continue;
      action = lw_member_ensure_object (state, signal->name);
      json_object_set_boolean_member (action, "stop", signal->action.stops);
      json_object_set_boolean_member (action, "pass", signal->action.passes);
    }
}

static void
lw_signals_model_load (LwModel *self, JsonObject *state)
{
  GListModel *list = lw_signals_get_list (get_signals (self));

  for (guint i = 0; i < g_list_model_get_n_items (list); i++)
    {
      g_autoptr (LwSignal) signal = g_list_model_get_item (list, i);
      JsonObject *action = lw_member_get_object (state, signal->name);

      lw_signals_set_action (get_signals (self), signal,
                             (LwSignalAction){
                                 lw_member_get_boolean (action, "stop", signal->usual.stops),
                                 lw_member_get_boolean (action, "pass", signal->usual.passes),
                             });
    }
}

static void
lw_signals_model_class_init (LwSignalsModelClass *klass)
{
  LW_MODEL_CLASS (klass)->describe = lw_signals_model_describe;
  LW_MODEL_CLASS (klass)->save = lw_signals_model_save;
  LW_MODEL_CLASS (klass)->load = lw_signals_model_load;
}

static void
lw_signals_model_init (LwSignalsModel *self)
{
}
