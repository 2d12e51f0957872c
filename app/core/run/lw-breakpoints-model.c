#include "core/run/lw-breakpoints-model.h"

#include <glib/gi18n.h>

struct _LwBreakpointsModel
{
  LwModel parent_instance;

  LwBreakpoints *breakpoints;
};

G_DEFINE_FINAL_TYPE (LwBreakpointsModel, lw_breakpoints_model, LW_TYPE_MODEL)

LwBreakpointsModel *
lw_breakpoints_model_new (LwInferior *inferior, LwBreakpoints *breakpoints)
{
  LwBreakpointsModel *self = g_object_new (LW_TYPE_BREAKPOINTS_MODEL, "inferior", inferior, NULL);

  self->breakpoints = g_object_ref (breakpoints);
  g_signal_connect_object (lw_breakpoints_get_list (breakpoints), "items-changed",
                           G_CALLBACK (lw_model_changed), self, G_CONNECT_SWAPPED);
  return self;
}

static const char *
lw_breakpoints_model_get_notice (LwModel *model)
{
  return lw_breakpoints_get_count (LW_BREAKPOINTS_MODEL (model)->breakpoints) > 0
             ? NULL
             : _ ("No breakpoints. Click in the left margin, or press F9.");
}

static void
describe_breakpoint (LwBreakpoint *breakpoint, JsonBuilder *builder)
{
  g_autofree char *name = lw_breakpoint_describe (breakpoint);
  g_auto (GStrv) places = lw_breakpoint_list_places (breakpoint);

  json_builder_begin_object (builder);
  lw_json_add_string (builder, "name", name);
  lw_json_add_boolean (builder, "enabled", breakpoint->enabled);
  lw_json_add_boolean (builder, "bound", lw_breakpoint_is_bound (breakpoint));
  lw_json_add_string (builder, "condition", breakpoint->condition);
  lw_json_add_string (builder, "log", breakpoint->trace);
  lw_json_add_int (builder, "hits", lw_breakpoint_get_hits (breakpoint));
  lw_json_add_string (builder, "error", lw_breakpoint_get_error (breakpoint));
  json_builder_begin_array (json_builder_set_member_name (builder, "places"));
  for (guint i = 0; places[i] != NULL; i++)
    json_builder_add_string_value (builder, places[i]);
  json_builder_end_object (json_builder_end_array (builder));
}

static void
lw_breakpoints_model_describe (LwModel *model, JsonBuilder *builder)
{
  LwBreakpoints *breakpoints = LW_BREAKPOINTS_MODEL (model)->breakpoints;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < lw_breakpoints_get_count (breakpoints); i++)
    describe_breakpoint (lw_breakpoints_get (breakpoints, i), builder);
  json_builder_end_array (builder);
}

static void
lw_breakpoints_model_finalize (GObject *object)
{
  g_object_unref (LW_BREAKPOINTS_MODEL (object)->breakpoints);

  G_OBJECT_CLASS (lw_breakpoints_model_parent_class)->finalize (object);
}

static void
lw_breakpoints_model_class_init (LwBreakpointsModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_breakpoints_model_finalize;
  LW_MODEL_CLASS (klass)->get_notice = lw_breakpoints_model_get_notice;
  LW_MODEL_CLASS (klass)->describe = lw_breakpoints_model_describe;
}

static void
lw_breakpoints_model_init (LwBreakpointsModel *self)
{
}
