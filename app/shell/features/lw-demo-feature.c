/* Help > Try the Demo, and --demo. */

#include <glib/gi18n.h>

#include "core/project/lw-demo.h"
#include "shell/features/lw-features.h"

#define DEMO_KEY "lw-demo"
#define BUSY_KEY "lw-demo-busy"

static void
fill_docks (LwWindow *window, LwDemoKind kind)
{
  static const struct
  {
    gboolean on_host;
    const char *dock;
    const char *expression;
  } fillings[] = {
    { FALSE, "watch-1", "low_only + value" },
    { FALSE, "watch-1", "out,4" },
    { FALSE, "grid-watch", "lane" },
    { FALSE, "warp-watch-1", "lane" },
    { FALSE, "warp-watch-1", "low_only" },
    { FALSE, "warp-watch-1", "value" },
    { FALSE, "memory-1", "out" },
    { TRUE, "watch-1", "ball.speed" },
    { TRUE, "memory-1", "heights" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (fillings); i++)
    if (fillings[i].on_host == (kind == LW_DEMO_HOST))
      {
        LwPanel *panel = lw_window_show_panel (window, fillings[i].dock);

        if (panel != NULL)
          lw_panel_take_expression (panel, fillings[i].expression, NULL);
      }
  lw_window_show_panel (window, "locals");
}

static gboolean
is_open (LwWindow *window)
{
  const LwTarget *target = lw_session_get_target (lw_window_get_session (window));

  return target != NULL && target->introduction != NULL;
}

static void
on_ready (LwDemoKind kind, gpointer window)
{
  g_object_set_data (window, BUSY_KEY, NULL);
  if (is_open (window))
    fill_docks (window, kind);
}

static void
end_demo (LwWindow *window)
{
  g_object_set_data (G_OBJECT (window), BUSY_KEY, NULL);
  g_object_set_data (G_OBJECT (window), DEMO_KEY, NULL);
}

static gboolean
start_demo (LwWindow *window, const char *argument, GError **error)
{
  LwDemo *demo;

  if (is_open (window))
    {
      lw_inferior_start (lw_window_get_inferior (window));
      return TRUE;
    }

  lw_workspace_close (lw_window_get_workspace (window));
  end_demo (window);

  /* A script waits for the compiler. */
  g_object_set_data_full (G_OBJECT (window), BUSY_KEY, lw_window_hold (window),
                          (GDestroyNotify) lw_window_release);
  demo = lw_demo_start (lw_window_get_session (window), on_ready, window, error);
  if (demo == NULL)
    {
      end_demo (window);
      return FALSE;
    }

  g_object_set_data_full (G_OBJECT (window), DEMO_KEY, demo, (GDestroyNotify) lw_demo_free);
  if (g_object_get_data (G_OBJECT (window), BUSY_KEY) != NULL)
    {
      lw_window_leave_start_page (window);
      lw_window_show_panel (window, "output");
    }
  return TRUE;
}

void
lw_demo_feature_add (LwWindow *window)
{
  static const LwCommand commands[] = {
    { "demo", start_demo, NULL, N_ ("Try the _Demo"), "help" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  g_signal_connect (window, "unrealize", G_CALLBACK (end_demo), NULL);
}
