#include <glib/gi18n.h>

#include "panels/diagnosis/lw-diagnosis-panel.h"
#include "shell/features/lw-features.h"

static void
on_stopped (LwWindow *window, LwSession *session)
{
  const LwStop *stop = lw_inferior_get_stop (lw_session_get_inferior (session));

  if (stop != NULL &&
      (stop->reason == LW_STOP_EXCEPTION ||
       lw_faults_get_fault (lw_inferior_get_faults (lw_session_get_inferior (session))) != NULL ||
       (stop->reason == LW_STOP_INTERRUPT && lw_session_get_view (session)->kernels->len > 0)))
    lw_window_show_panel (window, "diagnosis");
}

void
lw_diagnosis_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "diagnosis", N_ ("Diagnosis"), lw_diagnosis_panel_get_type, LW_DOCK_RIGHT, 1, TRUE, NULL },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  g_signal_connect_object (lw_window_get_session (window), "stopped", G_CALLBACK (on_stopped),
                           window, G_CONNECT_SWAPPED);
}
