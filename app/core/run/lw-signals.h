#pragma once

#include "core/base/lw-row.h"
#include "core/inferior/lw-inferior.h"

/* What the debugger does when the program gets a signal. */
typedef struct
{
  gboolean stops;
  gboolean passes;
} LwSignalAction;

gboolean lw_signal_action_equal (LwSignalAction one, LwSignalAction other);

#define LW_TYPE_SIGNAL (lw_signal_get_type ())
G_DECLARE_FINAL_TYPE (LwSignal, lw_signal, LW, SIGNAL, LwRow)

struct _LwSignal
{
  LwRow parent_instance;

  char *name; /* the debugger's: "SIGPIPE", "SIG34" */
  char *description;
  LwSignalAction action;
  LwSignalAction usual;
};

/* The table of a session's signals, without those that the debugger needs for itself.
 *
 * Signals:
 *   changed */
#define LW_TYPE_SIGNALS (lw_signals_get_type ())
G_DECLARE_FINAL_TYPE (LwSignals, lw_signals, LW, SIGNALS, GObject)

/* That of its session. Returns no reference. */
LwSignals *lw_inferior_get_signals (LwInferior *self);
/* Of LwSignal. */
GListModel *lw_signals_get_list (LwSignals *self);
/* Returns no reference, or NULL. */
LwSignal *lw_signals_find (LwSignals *self, const char *name);
void lw_signals_set_action (LwSignals *self, LwSignal *signal, LwSignalAction action);
void lw_signals_reset (LwSignals *self);

/* The LwSignalActions of a new debugger, in the order of the list. */
GArray *lw_signal_actions_new (void);
/* Brings a debugger, and its @actions, up to date. With @stops_at_all the caller has to hide the
 * stops that the table does not ask for. May wait. */
void lw_signals_apply (LwSignals *self, LwJob *job, GArray *actions, gboolean stops_at_all);
