#include "core/run/lw-signals.h"

#include <signal.h>
#include <string.h>

#include "core/gdb/lw-gdb-run.h"
#include "core/inferior/lw-addin.h"

/* Those below are the C library's own. */
#define FIRST_REAL_TIME 34
#define LAST_REAL_TIME 64

struct _LwSignals
{
  GObject parent_instance;

  GListStore *list;
};

static const struct
{
  int number;
  gboolean stops; /* in the debugger, and so for us */
} standard[] = {
  { SIGABRT, TRUE }, { SIGALRM, FALSE },   { SIGBUS, TRUE },    { SIGCHLD, FALSE },
  { SIGCONT, TRUE }, { SIGFPE, TRUE },     { SIGHUP, TRUE },    { SIGILL, TRUE },
  { SIGIO, FALSE },  { SIGPIPE, TRUE },    { SIGPROF, FALSE },  { SIGPWR, TRUE },
  { SIGQUIT, TRUE }, { SIGSEGV, TRUE },    { SIGSYS, TRUE },    { SIGTERM, TRUE },
  { SIGTSTP, TRUE }, { SIGTTIN, TRUE },    { SIGTTOU, TRUE },   { SIGUSR1, TRUE },
  { SIGUSR2, TRUE }, { SIGVTALRM, FALSE }, { SIGWINCH, FALSE }, { SIGXCPU, TRUE },
  { SIGXFSZ, TRUE },
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LwSignal, lw_signal, LW_TYPE_ROW)
G_DEFINE_FINAL_TYPE (LwSignals, lw_signals, G_TYPE_OBJECT)

static void
lw_signal_finalize (GObject *object)
{
  g_free (LW_SIGNAL (object)->name);
  g_free (LW_SIGNAL (object)->description);

  G_OBJECT_CLASS (lw_signal_parent_class)->finalize (object);
}

static void
lw_signal_class_init (LwSignalClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_signal_finalize;
}

static void
lw_signal_init (LwSignal *self)
{
}

LwSignals *
lw_inferior_get_signals (LwInferior *self)
{
  LwServices *services = lw_inferior_get_services (self);

  if (services->signals == NULL)
    services->signals = g_object_new (LW_TYPE_SIGNALS, NULL);
  return services->signals;
}

GListModel *
lw_signals_get_list (LwSignals *self)
{
  return G_LIST_MODEL (self->list);
}

static guint
count (LwSignals *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->list));
}

static LwSignal *
get (LwSignals *self, guint index)
{
  g_autoptr (LwSignal) signal = g_list_model_get_item (G_LIST_MODEL (self->list), index);

  return signal;
}

LwSignal *
lw_signals_find (LwSignals *self, const char *name)
{
  for (guint i = 0; i < count (self); i++)
    if (g_str_equal (get (self, i)->name, name))
      return get (self, i);
  return NULL;
}

gboolean
lw_signal_action_equal (LwSignalAction one, LwSignalAction other)
{
  return one.stops == other.stops && one.passes == other.passes;
}

void
lw_signals_set_action (LwSignals *self, LwSignal *signal, LwSignalAction action)
{
  if (lw_signal_action_equal (signal->action, action))
    return;
  signal->action = action;
  lw_row_changed (signal);
  g_signal_emit (self, changed_signal, 0);
}

void
lw_signals_reset (LwSignals *self)
{
  for (guint i = 0; i < count (self); i++)
    lw_signals_set_action (self, get (self, i), get (self, i)->usual);
}

GArray *
lw_signal_actions_new (void)
{
  GArray *actions = g_array_new (FALSE, FALSE, sizeof (LwSignalAction));

  for (guint i = 0; i < G_N_ELEMENTS (standard); i++)
    g_array_append_vals (actions, &(LwSignalAction){ standard[i].stops, TRUE }, 1);
  for (int number = FIRST_REAL_TIME; number <= LAST_REAL_TIME; number++)
    g_array_append_vals (actions, &(LwSignalAction){ TRUE, TRUE }, 1);
  return actions;
}

/* The others keep what an init file or the console may have given them. */
void
lw_signals_apply (LwSignals *self, LwJob *job, GArray *actions, gboolean stops_at_all)
{
  for (guint kind = 0; kind < 4; kind++)
    {
      LwSignalAction wanted = { kind % 2 == 1, kind / 2 == 1 };
      g_autoptr (GString) names = g_string_new (NULL);

      for (guint i = 0; i < actions->len; i++)
        {
          LwSignalAction *applied = &g_array_index (actions, LwSignalAction, i);
          LwSignalAction action = get (self, i)->action;

          action.stops |= stops_at_all;
          if (!lw_signal_action_equal (action, wanted) || lw_signal_action_equal (*applied, wanted))
            continue;
          g_string_append_printf (names, " %s", get (self, i)->name);
          *applied = wanted;
        }
      if (names->len > 0)
        lw_gdb_handle_signals (job, names->str, wanted.stops, wanted.passes);
    }
}

static void
lw_signals_finalize (GObject *object)
{
  g_object_unref (LW_SIGNALS (object)->list);

  G_OBJECT_CLASS (lw_signals_parent_class)->finalize (object);
}

static void
lw_signals_class_init (LwSignalsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_signals_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

/* Takes @name. */
static void
add (LwSignals *self, char *name, int number, gboolean stops)
{
  g_autoptr (LwSignal) signal = g_object_new (LW_TYPE_SIGNAL, NULL);

  signal->name = name;
  signal->description = g_strdup (g_strsignal (number));
  signal->action = signal->usual = (LwSignalAction){ stops, TRUE };
  g_list_store_append (self->list, signal);
}

static void
lw_signals_init (LwSignals *self)
{
  self->list = g_list_store_new (LW_TYPE_SIGNAL);
  for (guint i = 0; i < G_N_ELEMENTS (standard); i++)
    add (self,
         g_strconcat ("SIG", standard[i].number == SIGIO ? "IO" : sigabbrev_np (standard[i].number),
                      NULL),
         standard[i].number, standard[i].stops);
  for (int number = FIRST_REAL_TIME; number <= LAST_REAL_TIME; number++)
    add (self, g_strdup_printf ("SIG%d", number), number, FALSE);
}
