#pragma once

#include "core/inferior/lw-addin.h"
#include "core/places/lw-gpu-code.h"
#include "core/run/lw-binder.h"
#include "core/run/lw-stepper.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* Run control's state for one run of the debugger. It is private to this folder. A job holds a
 * reference, so one that a restart has cancelled cannot disturb the next run. */
#define LW_TYPE_RUN (lw_run_get_type ())
G_DECLARE_FINAL_TYPE (LwRun, lw_run, LW, RUN, GObject)

struct _LwRun
{
  GObject parent_instance;

  LwInferior *inferior;
  LwBinder *binder;
  LwBackend *backend;
  LwStepper *stepper;
  LwGpuCode *code;
  LwRunOptions options;
  GArray *choices;           /* of LwWarpChoice */
  LwBreakpointState *cursor; /* where this move ends, if it is a Run to Cursor */

  gboolean has_forked;
  gboolean is_resumed;
  gboolean is_substep;    /* what is resumed will stop by itself in a moment */
  gboolean is_continuing; /* and this can be paused unseen, to change breakpoints */
  gboolean was_interrupted;
  gboolean expects_stray_interrupt;
  gboolean wants_break;
  guint break_ticks;
  guint break_source;
};

/* lw-run.c */
LwRun *lw_run_new (LwInferior *inferior);
/* Drops a reference too. */
void lw_run_end (LwRun *self);
void lw_run_break (LwRun *self);
void lw_run_end_break (LwRun *self);
LwStop *
lw_run_resume (LwRun *self, LwJob *job, const LwContext *context, LwResume how, GError **error);
/* Whether the stop is of our own making, and nothing that the user is waiting for. */
gboolean lw_run_is_unwanted_interrupt (LwRun *self, const LwStop *stop);

/* lw-run-free.c */

/* Resumes once. @goes_on tells whether the stop is one to hide. */
LwStop *lw_run_resume_all (LwRun *self,
                           LwJob *job,
                           const LwContext *context,
                           LwResume how,
                           gboolean *goes_on,
                           GError **error);
/* @how is a start or a continuation. */
LwStop *
lw_run_continue (LwRun *self, LwJob *job, const LwContext *context, LwResume how, GError **error);
LwStop *lw_run_step_host (LwRun *self, LwJob *job, const LwView *view, LwMove move, GError **error);

/* lw-run-frozen.c */

/* @banner is set if there is something to say that the status bar is too small for. */
LwStop *lw_run_move_warps (LwRun *self,
                           LwJob *job,
                           LwView *view,
                           LwMove move,
                           LwMovers movers,
                           char **banner,
                           GError **error);
