#include <glib/gi18n.h>

#include "panels/diagnosis/lw-diagnosis-panel.h"
#include "shell/features/lw-features.h"

/* Nothing in the kernel has brought the stop about, so the user has, to see what it is doing. The
 * demo's dumps were taken after steps. */
static gboolean
may_be_hung (LwSession *session, const LwStop *stop)
{
  return lw_session_get_view (session)->kernels->len > 0 &&
         (stop->reason == LW_STOP_INTERRUPT ||
          (stop->reason == LW_STOP_DUMP && stop->signal == NULL &&
           lw_session_get_target (session)->introduction == NULL));
}

static void
on_stopped (LwWindow *window, LwSession *session)
{
  const LwStop *stop = lw_inferior_get_stop (lw_session_get_inferior (session));

  if (stop != NULL &&
      (stop->reason == LW_STOP_EXCEPTION ||
       lw_faults_get_fault (lw_inferior_get_faults (lw_session_get_inferior (session))) != NULL ||
       may_be_hung (session, stop)))
    lw_window_show_panel (window, "diagnosis");
}

void
lw_diagnosis_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "diagnosis", N_ ("Diagnosis"), lw_diagnosis_panel_get_type, LW_DOCK_RIGHT, 1, TRUE, NULL },
  };
  static const LwWindowCommand commands[] = {
    { "look-again", NULL, NULL, N_ ("Look A_gain"), "cuda-focus" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  g_signal_connect_object (lw_window_get_session (window), "stopped", G_CALLBACK (on_stopped),
                           window, G_CONNECT_SWAPPED);
}
