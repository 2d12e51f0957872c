/* The bundled example. */

#include "core/workbench/lw-workbench-private.h"

static void
fill_docks (LwDemoKind kind, gpointer self)
{
  static const struct
  {
    gboolean on_host;
    const char *command;
    const char *expression;
  } fillings[] = {
    { FALSE, "watch", "low_only + value" }, { FALSE, "watch", "out,4" },
    { FALSE, "grid-watch", "lane" },        { FALSE, "warp-watch", "lane" },
    { FALSE, "warp-watch", "low_only" },    { FALSE, "warp-watch", "value" },
    { FALSE, "show-in-memory", "out" },     { TRUE, "watch", "ball.speed" },
    { TRUE, "show-in-memory", "heights" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (fillings); i++)
    if (fillings[i].on_host == (kind == LW_DEMO_HOST))
      lw_workbench_run (self, fillings[i].command, fillings[i].expression, NULL);
  lw_workbench_show_model (self, "locals");
}

static gboolean
is_open (LwWorkbench *self)
{
  const LwTarget *target = lw_session_get_target (self->session);

  return target != NULL && target->introduction != NULL;
}

static void
end_preparing (LwWorkbench *self)
{
  if (!self->is_preparing_demo)
    return;
  self->is_preparing_demo = FALSE;
  lw_workbench_release (self);
}

static void
on_ready (LwDemoKind kind, gpointer self)
{
  end_preparing (self);
}

void
lw_workbench_end_demo (LwWorkbench *self)
{
  end_preparing (self);
  g_clear_pointer (&self->demo, lw_demo_free);
}

static gboolean
start_demo (LwWorkbench *self, const char *argument, GError **error)
{
  if (is_open (self))
    {
      lw_inferior_start (lw_workbench_get_inferior (self));
      return TRUE;
    }

  lw_workspace_close (self->workspace);
  lw_workbench_end_demo (self);

  /* A script waits for the compiler, and for the last stop. */
  lw_workbench_hold (self)->is_preparing_demo = TRUE;
  self->demo = lw_demo_start (self->session, fill_docks, on_ready, self, error);
  if (self->demo == NULL)
    end_preparing (self);
  else if (!is_open (self))
    lw_workbench_show_model (self, "output");
  return self->demo != NULL;
}

const LwCommand lw_demo_commands[] = {
  { "demo", start_demo },
  { NULL },
};
