#pragma once

#include "core/inferior/lw-addin.h"
#include "core/places/lw-gpu-code.h"
#include "core/run/lw-binder.h"
#include "core/run/lw-destination.h"
#include "core/run/lw-launches.h"
#include "core/run/lw-signals.h"
#include "core/run/lw-stepper.h"
#include "core/run/lw-sweep.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* After how many milliseconds of a move its progress shows. */
#define LW_PROGRESS_DELAY_OF_STEP 150
#define LW_PROGRESS_DELAY_OF_RUN 700

typedef struct
{
  gint64 began; /* the move; 0 if there is none */
  gint64 updated;
  char *text;
  guint delay;
  guint source;
} LwRunProgress;

/* Whether a slow step with warps frozen is to be finished with all of them running. */
typedef enum
{
  LW_RELEASE_NONE,
  LW_RELEASE_POSSIBLE,
  LW_RELEASE_OFFERED,
  LW_RELEASE_WANTED,
} LwRelease;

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
  GArray *signal_actions;    /* as the debugger has them */
  GArray *choices;           /* of LwWarpChoice */
  LwBreakpointState *cursor; /* where this move ends, if it is a Run to Cursor */

  LwSweep *sweep;
  LwLaunches *launches;
  guint wanted_launch; /* that this move is to stop in, or 0 */
  LwRunProgress progress;
  LwRelease release;
  LwContext host; /* the thread that has stopped, if the last free run has ended on the host */

  /* Lists of the debugger's numbers for the breakpoints that are not the user's. */
  GPtrArray *own_breakpoints;
  GArray *step_breakpoints;
  GArray *launch_breakpoints;
  GArray *graph_breakpoints;
  GArray *recorder_breakpoints; /* while the recorder counts the launches instead */
  GArray *throw_breakpoints;
  GArray *catch_breakpoints;
  GArray *stub_breakpoints;

  /* Warps may be on breakpoints that nobody has looked at. If the host stops at the same moment,
   * the debugger reports only that. */
  gboolean has_untested_warps;
  gboolean has_tested_warps; /* and a step of the host may leave them where they are */
  gboolean ignores_gpu_hits;
  gboolean has_launched_graph;
  gboolean has_forked;
  gboolean is_resumed;
  gboolean is_substep;    /* what is resumed will stop by itself in a moment */
  gboolean is_continuing; /* and this can be paused unseen, to change breakpoints */
  gboolean was_interrupted;
  gboolean expects_stray_interrupt;
  gboolean wants_break;
  guint64 signal_pc;        /* of the last hidden stop for a signal */
  guint n_starving_signals; /* such stops there, during which the next one came */
  guint break_ticks;
  guint break_source;
  guint release_source;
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

/* Ends the sub-step that is under way, unless it ends by itself first. */
void lw_run_release (LwRun *self);
void lw_run_end_release (LwRun *self);
/* A new, empty list in own_breakpoints, which owns it. */
GArray *lw_run_add_breakpoint_list (LwRun *self);
/* Sets or deletes breakpoints on the host's @functions, whose @numbers are such a list. @condition
 * may be NULL. */
void lw_run_watch_calls (LwJob *job,
                         const char *const *functions,
                         const char *condition,
                         GArray *numbers,
                         gboolean is_wanted);
gboolean lw_run_owns_breakpoint (LwRun *self, int number);

/* lw-run-progress.c */
void lw_run_begin_progress (LwRun *self);
void lw_run_end_progress (LwRun *self);
/* The status bar shows it once the move has taken @delay milliseconds. */
void lw_run_show_progress (LwRun *self, guint delay, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* @n_threads is 0 unless a condition is being tested. */
void lw_run_show_grid_progress (
    LwRun *self, const LwKernel *kernel, guint64 n_started, guint n_tested, guint n_threads);

/* lw-run-launches.c */

/* Before each resumption, and after the binder has synchronised. */
void lw_run_sync_launches (LwRun *self, LwJob *job);
void lw_run_note_launch (LwRun *self, int kernel, const char *description);
/* For a stop of the host at a breakpoint that is not the user's. Returns whether it has to show. */
gboolean lw_run_count_launch (LwRun *self, LwJob *job, LwStop *stop);
/* Whether the wanted launch is the next to start. */
gboolean lw_run_expects_launch (LwRun *self);
/* Starts the program. A stop for a kernel's launch is in the one that has this @number. */
LwStop *lw_run_to_launch (LwRun *self, LwJob *job, guint number, GError **error);

/* lw-run-graph.c */

/* The same for a launch that is a node of a CUDA graph. */
LwStop *lw_run_to_node (LwRun *self, LwJob *job, const LwDestination *destination, GError **error);

/* lw-run-thread.c */

/* Runs until @thread, whose block has yet to start, stands where the focus of @view does. */
LwStop *lw_run_to_thread (
    LwRun *self, LwJob *job, const LwView *view, const LwFocus *thread, GError **error);
/* Starts the program, and passes the user's breakpoints. */
LwStop *lw_run_to_destination (LwRun *self, LwJob *job, LwDestination *destination, GError **error);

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

/* lw-run-host.c */

/* Before any other kind of move. */
void lw_run_end_host_steps (LwRun *self, LwJob *job);
LwStop *lw_run_step_host (LwRun *self, LwJob *job, const LwView *view, LwMove move, GError **error);
/* Steps into the call at @address, which is on the current line. */
LwStop *lw_run_step_into_call (
    LwRun *self, LwJob *job, const LwView *view, guint64 address, GError **error);
/* Has the thread go on at @address, in the function that it is in. */
LwStop *lw_run_jump (LwRun *self, LwJob *job, const LwView *view, guint64 address, GError **error);

/* lw-run-frozen.c */

/* @banner is set if there is something to say that the status bar is too small for. */
LwStop *lw_run_move_warps (LwRun *self,
                           LwJob *job,
                           LwView *view,
                           LwMove move,
                           LwMovers movers,
                           char **banner,
                           GError **error);
