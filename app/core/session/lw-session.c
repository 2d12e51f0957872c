#include "core/session/lw-session.h"

#include "core/base/lw-text.h"
#include "core/checker/lw-asan-watch.h"
#include "core/checker/lw-checker.h"
#include "core/diagnosis/lw-fault-analysis.h"
#include "core/hangs/lw-hang-watch.h"
#include "core/history/lw-step-until.h"
#include "core/run/lw-binder.h"
#include "core/run/lw-runner.h"
#include "core/values/lw-type-view.h"

struct _LwSession
{
  GObject parent_instance;

  LwServices *services;
  LwBreakpoints *breakpoints;
  LwWorld *world;
  GListStore *inferiors;
  LwInferior *current;
  GSignalGroup *current_signals;
};

enum
{
  PROP_INFERIOR = 1
};

/* The signals without arguments, in the order in which a change of the inferior emits them. */
static const char *const relayed[] = { "invalidated", "faults-changed",   "marks-changed",
                                       "changed",     "changed-for-long", "stopped" };
static GParamSpec *inferior_property;

G_DEFINE_FINAL_TYPE (LwSession, lw_session, G_TYPE_OBJECT)

LwSession *
lw_session_new (GSettings *settings)
{
  LwSession *self = g_object_new (LW_TYPE_SESSION, NULL);

  self->services = lw_services_new (settings);
  self->services->type_views = g_object_new (LW_TYPE_TYPE_VIEWS, NULL);
  self->breakpoints = lw_breakpoints_new (self->services->source_map);
  self->world = lw_world_new (self);
  lw_session_set_inferior (self, lw_session_add_inferior (self));
  return self;
}

GSettings *
lw_session_get_settings (LwSession *self)
{
  return self->services->settings;
}

LwLog *
lw_session_get_log (LwSession *self)
{
  return self->services->log;
}

LwSourceMap *
lw_session_get_source_map (LwSession *self)
{
  return self->services->source_map;
}

LwBreakpoints *
lw_session_get_breakpoints (LwSession *self)
{
  return self->breakpoints;
}

LwWorld *
lw_session_get_world (LwSession *self)
{
  return self->world;
}

void
lw_session_set_terminal (LwSession *self, const char *path)
{
  lw_text_set (&self->services->terminal, path);
}

void
lw_session_set_debugger (LwSession *self, const char *path)
{
  lw_text_set (&self->services->debugger_path, path);
}

gboolean
lw_session_has_chosen_debugger (LwSession *self)
{
  return self->services->debugger_path != NULL;
}

char *
lw_session_dup_default_debugger (LwSession *self)
{
  return lw_session_has_chosen_debugger (self)
             ? g_strdup (self->services->debugger_path)
             : g_settings_get_string (self->services->settings, "debugger");
}

GListModel *
lw_session_get_inferiors (LwSession *self)
{
  return G_LIST_MODEL (self->inferiors);
}

LwInferior *
lw_session_get_inferior (LwSession *self)
{
  return self->current;
}

void
lw_session_set_inferior (LwSession *self, LwInferior *inferior)
{
  g_return_if_fail (g_list_store_find (self->inferiors, inferior, NULL));

  if (!g_set_object (&self->current, inferior))
    return;

  g_signal_group_set_target (self->current_signals, inferior);
  g_object_notify_by_pspec (G_OBJECT (self), inferior_property);
  for (guint i = 0; !g_str_equal (relayed[i], "stopped"); i++)
    g_signal_emit_by_name (self, relayed[i]);
}

/* The world reports those of its ranks. */
static void
on_problem (LwSession *self, const char *message, LwInferior *inferior)
{
  if (lw_inferior_get_log (inferior) == self->services->log)
    g_signal_emit_by_name (self, "problem", message);
}

LwInferior *
lw_session_add_inferior (LwSession *self)
{
  g_autoptr (LwInferior) inferior = lw_inferior_new (self->services);

  lw_inferior_add_addin (inferior, g_object_new (LW_TYPE_RUNNER, NULL));
  lw_inferior_add_addin (inferior, lw_binder_new (self->breakpoints));
  lw_inferior_add_addin (inferior, g_object_new (LW_TYPE_STEP_UNTIL, NULL));
  lw_inferior_add_addin (inferior, g_object_new (LW_TYPE_HANG_WATCH, NULL));
  lw_inferior_add_addin (inferior, g_object_new (LW_TYPE_CHECKER, NULL));
  lw_inferior_add_addin (inferior, g_object_new (LW_TYPE_ASAN_WATCH, NULL));
  lw_inferior_add_addin (inferior, g_object_new (LW_TYPE_FAULT_ANALYSIS, NULL));
  g_signal_connect_object (inferior, "problem", G_CALLBACK (on_problem), self, G_CONNECT_SWAPPED);
  g_list_store_append (self->inferiors, inferior);
  return inferior;
}

void
lw_session_remove_inferior (LwSession *self, LwInferior *inferior)
{
  guint position;

  g_return_if_fail (g_list_model_get_n_items (G_LIST_MODEL (self->inferiors)) > 1);
  if (!g_list_store_find (self->inferiors, inferior, &position))
    return;

  if (inferior == self->current)
    {
      g_autoptr (LwInferior) other =
          g_list_model_get_item (G_LIST_MODEL (self->inferiors), position == 0);

      lw_session_set_inferior (self, other);
    }
  lw_inferior_close (inferior);
  g_list_store_remove (self->inferiors, position);
}

void
lw_session_bind_model (LwSession *self, gpointer model)
{
  g_object_bind_property (self, "inferior", model, "inferior", G_BINDING_SYNC_CREATE);
}

LwState
lw_session_get_state (LwSession *self)
{
  return lw_inferior_get_state (self->current);
}

LwView *
lw_session_get_view (LwSession *self)
{
  return lw_inferior_get_view (self->current);
}

LwView *
lw_session_get_shown_view (LwSession *self)
{
  return lw_inferior_get_shown_view (self->current);
}

const LwTarget *
lw_session_get_target (LwSession *self)
{
  return lw_inferior_get_target (self->current);
}

gboolean
lw_session_is_busy (LwSession *self)
{
  gboolean is_in_job =
      lw_world_is_alive (self->world) && lw_session_get_state (self) == LW_STATE_RUNNING;

  return (!is_in_job && lw_inferior_is_busy (self->current)) || lw_world_is_busy (self->world) ||
         lw_services_is_detaching (self->services);
}

void
lw_session_report_problem (LwSession *self, const char *format, ...)
{
  g_autofree char *bytes = NULL;
  va_list arguments;

  va_start (arguments, format);
  bytes = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  lw_inferior_report_problem_at (self->current, NULL, 0, bytes);
}

void
lw_session_reveal (LwSession *self, const char *file, int line)
{
  g_signal_emit_by_name (self, "reveal", file, line);
}

void
lw_session_close (LwSession *self)
{
  lw_world_end (self->world);
  for (guint i = g_list_model_get_n_items (G_LIST_MODEL (self->inferiors)) - 1; i > 0; i--)
    {
      g_autoptr (LwInferior) inferior = g_list_model_get_item (G_LIST_MODEL (self->inferiors), i);

      lw_session_remove_inferior (self, inferior);
    }

  for (guint i = 0; i < lw_breakpoints_get_count (self->breakpoints); i++)
    lw_breakpoints_get (self->breakpoints, i)->is_inherited |= lw_session_get_target (self) != NULL;
  lw_inferior_close (self->current);
}

void
lw_session_wait_for_debuggers (LwSession *self)
{
  while (lw_world_is_busy (self->world))
    g_main_context_iteration (NULL, TRUE);
  lw_services_wait_for_debuggers (self->services);
}

static void
relay (LwSession *self, LwInferior *inferior)
{
  g_signal_emit_by_name (self, g_signal_name (g_signal_get_invocation_hint (inferior)->signal_id));
}

static void
lw_session_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_object (value, LW_SESSION (object)->current);
}

static void
lw_session_finalize (GObject *object)
{
  LwSession *self = LW_SESSION (object);

  g_object_unref (self->world);
  g_object_unref (self->current_signals);
  g_object_unref (self->current);
  g_object_unref (self->inferiors);
  g_object_unref (self->breakpoints);
  g_object_unref (self->services);

  G_OBJECT_CLASS (lw_session_parent_class)->finalize (object);
}

static void
lw_session_class_init (LwSessionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  object_class->get_property = lw_session_get_property;
  object_class->finalize = lw_session_finalize;

  inferior_property = g_param_spec_object ("inferior", NULL, NULL, LW_TYPE_INFERIOR,
                                           G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (object_class, PROP_INFERIOR, inferior_property);

  for (guint i = 0; i < G_N_ELEMENTS (relayed); i++)
    g_signal_new (relayed[i], type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("problem", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);
  g_signal_new ("reveal", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_STRING, G_TYPE_INT);
}

static void
lw_session_init (LwSession *self)
{
  self->inferiors = g_list_store_new (LW_TYPE_INFERIOR);
  self->current_signals = g_signal_group_new (LW_TYPE_INFERIOR);
  for (guint i = 0; i < G_N_ELEMENTS (relayed); i++)
    g_signal_group_connect_swapped (self->current_signals, relayed[i], G_CALLBACK (relay), self);
  g_signal_group_connect_swapped (self->current_signals, "reveal", G_CALLBACK (lw_session_reveal),
                                  self);
}
