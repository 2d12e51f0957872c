#include "core/run/lw-runner.h"

#include <glib/gi18n.h>

#include "core/session/lw-session-private.h"

struct _LwRunner
{
  LwSession *session;
  LwMove move;
  LwContext context;
};

LwRunner *
lw_runner_new (LwSession *session)
{
  LwRunner *self = g_new0 (LwRunner, 1);

  self->session = session;
  return self;
}

void
lw_runner_free (LwRunner *self)
{
  g_free (self);
}

void
lw_runner_reset (LwRunner *self)
{
}

char *
lw_runner_explain_misses (LwRunner *self)
{
  return NULL;
}

gboolean
lw_runner_is_frozen (LwRunner *self, int kernel, LwDim3 block, guint warp_index)
{
  return FALSE;
}

static gboolean
resume (LwRunner *self, LwJob *job, const LwContext *context, LwResume how, GError **error)
{
  LwStop *stop;

  lw_breakpoints_sync (self->session->breakpoints, job);
  if (!lw_job_check (job, error))
    return FALSE;
  lw_session_set_state (self->session, LW_STATE_RUNNING, _ ("Running"));
  stop = lw_gdb_resume (job, context, how, error);
  if (stop != NULL)
    lw_session_show_stop (self->session, job, stop);
  return stop != NULL;
}

gboolean
lw_runner_launch (LwRunner *self, LwJob *job, GError **error)
{
  return resume (self, job, NULL, LW_RESUME_RUN, error);
}

static void
run_move (LwJob *job, gpointer data)
{
  static const LwResume resumes[] = { LW_RESUME_CONTINUE, LW_RESUME_NEXT, LW_RESUME_STEP,
                                      LW_RESUME_FINISH, LW_RESUME_STEP_INSTRUCTION };
  LwRunner *self = LW_SESSION (data)->runner;
  g_autoptr (GError) error = NULL;

  if (!resume (self, job, &self->context, resumes[self->move], &error) &&
      !lw_job_is_cancelled (job))
    lw_session_fail (self->session, error->message);
}

void
lw_runner_move (LwRunner *self, LwMove move)
{
  self->move = move;
  self->context = self->session->view->context;
  lw_session_leave_view (self->session, LW_STATE_RUNNING, _ ("Running"));
  lw_job_unref (lw_job_start (self->session->backend, LW_PRIORITY_CONTROL, run_move,
                              g_object_ref (self->session), g_object_unref));
}

void
lw_runner_break_all (LwRunner *self)
{
  lw_gdb_interrupt (self->session->backend);
}
