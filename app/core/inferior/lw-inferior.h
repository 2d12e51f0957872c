#pragma once

#include "core/gdb/lw-gdb-launch.h"
#include "core/inferior/lw-faults.h"
#include "core/inferior/lw-services.h"
#include "core/inferior/lw-view.h"
#include "core/system/lw-elf.h"

typedef struct _LwRecording LwRecording;

typedef enum
{
  LW_STATE_IDLE,
  LW_STATE_RUNNING, /* also while the debugger starts or a dump opens */
  LW_STATE_STOPPED,
  LW_STATE_EXITED,
  LW_STATE_FAILED,
} LwState;

/* One target, and the debugger that runs it: a new one for each run. A session can have many.
 * Getters return borrowed data, and nothing here waits unless it takes a job.
 *
 * Signals:
 *   changed                       the state, the message, the advice or the target
 *   changed-for-long              the same, but silent through a quick step: for what would flicker
 *   invalidated                   all values are out of date: there is a new view, or none
 *   stopped                       a new stop; follows "invalidated"
 *   faults-changed                what is known of the fault at this stop
 *   marks-changed                 which warps are frozen, or are on a breakpoint
 *   discarded                     the run is about to be ended or replaced
 *   job-wanted                    the target has a launcher, so the handler must start it
 *   problem (const char *)        something that the user asked for could not be done
 *   reveal (const char *, int)    a source file, as the debugger names it, and a line to show */
#define LW_TYPE_INFERIOR (lw_inferior_get_type ())
G_DECLARE_FINAL_TYPE (LwInferior, lw_inferior, LW, INFERIOR, GObject)

/* lw-inferior.c */
LwInferior *lw_inferior_new (LwServices *services);
GSettings *lw_inferior_get_settings (LwInferior *self);
LwLog *lw_inferior_get_log (LwInferior *self);
/* @log is NULL for the session's. */
void lw_inferior_set_log (LwInferior *self, LwLog *log);
LwVias *lw_inferior_get_vias (LwInferior *self);
LwSourceMap *lw_inferior_get_source_map (LwInferior *self);
LwTypeViews *lw_inferior_get_type_views (LwInferior *self);
LwFaults *lw_inferior_get_faults (LwInferior *self);

/* The device that programs read and write, or NULL. */
const char *lw_inferior_get_terminal (LwInferior *self);
/* NULL until one is opened. */
const LwTarget *lw_inferior_get_target (LwInferior *self);
/* Zeros if the target has no program on this machine. */
const LwElfInfo *lw_inferior_get_elf (LwInferior *self);
/* Its name is NULL until a debugger has run. */
const LwDebuggerInfo *lw_inferior_get_debugger (LwInferior *self);
/* NULL between runs. */
LwBackend *lw_inferior_get_backend (LwInferior *self);

LwState lw_inferior_get_state (LwInferior *self);
/* One line on the state, for the status bar. */
const char *lw_inferior_get_message (LwInferior *self);
/* What the user should know before continuing, for a banner; or NULL. */
const char *lw_inferior_get_advice (LwInferior *self);
void lw_inferior_dismiss_advice (LwInferior *self);
/* Whether restarting is the way out of what the advice describes. */
gboolean lw_inferior_needs_restart (LwInferior *self);
/* Whether the target can run, as opposed to a dump. */
gboolean lw_inferior_is_live (LwInferior *self);
/* Whether the debugger is still getting the target going. */
gboolean lw_inferior_is_starting (LwInferior *self);
/* Whether the program runs, or something visible is still being fetched. */
gboolean lw_inferior_is_busy (LwInferior *self);
/* Whether the debugger has been suspended, or takes too long to answer. */
gboolean lw_inferior_is_silent (LwInferior *self);
/* Of the program's last end, as a shell would give it. */
int lw_inferior_get_exit_status (LwInferior *self);

/* NULL unless stopped. */
const LwStop *lw_inferior_get_stop (LwInferior *self);
gboolean lw_inferior_can_resume (LwInferior *self);
/* These three are NULL or FALSE also while the history is shown: see lw-history.h. */
LwView *lw_inferior_get_view (LwInferior *self);
gboolean lw_inferior_is_stopped (LwInferior *self);
gboolean lw_inferior_is_on_device (LwInferior *self);

/* Changes whenever values go out of date for another reason than a move of the focus or frame. What
 * was read in one thread still holds for that thread while this stays the same. */
guint lw_inferior_get_epoch (LwInferior *self);
/* Cancels the jobs of the view, and has everything read again. Call it after a write to the
 * program. */
void lw_inferior_invalidate (LwInferior *self);
/* Starts a job that is cancelled when the values go out of date. There must be a view. The
 * inferior owns the job until then; take a reference to keep it. */
LwJob *lw_inferior_start_job (
    LwInferior *self, LwPriority priority, LwJobFunc func, gpointer data, GDestroyNotify destroy);

void lw_inferior_report_problem (LwInferior *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* In Output, it leads to @file, which may be NULL. */
void
lw_inferior_report_problem_at (LwInferior *self, const char *file, int line, const char *bytes);
void lw_inferior_reveal (LwInferior *self, const char *file, int line);

/* lw-inferior-launch.c. Each of these but the first ends the run that there may be, and copies its
 * @target. What goes wrong later is a "problem". */
char *lw_inferior_find_debugger (LwInferior *self, GError **error);
/* Starts no debugger: the program need not exist yet. */
void lw_inferior_set_target (LwInferior *self, const LwTarget *target, const char *message);
/* A dump, a process or a server is opened and shown. A program waits for lw_inferior_start(). */
void lw_inferior_open (LwInferior *self, const LwTarget *target);
/* For a dump of the same run as the one that is open, whose stop stays in the history. */
void lw_inferior_open_later_dump (LwInferior *self, const LwTarget *target);
void lw_inferior_start (LwInferior *self);
/* Starts one rank of a job, without the signals "discarded" and "job-wanted". */
void lw_inferior_start_rank (LwInferior *self, const LwTarget *target);
/* Whether a wrapper script is running, as it may after its program has ended. */
gboolean lw_inferior_runs_script (LwInferior *self);
void lw_inferior_stop (LwInferior *self);
/* Also forgets the target. The owner calls this before it lets go of the inferior. */
void lw_inferior_close (LwInferior *self);
/* A reference to what has been recorded of the run so far, or of the dump: see lw-recording.h. If
 * there is none, the error says why. May wait, so only a fiber may call it. */
LwRecording *lw_inferior_read_recording (LwInferior *self, GError **error);

/* lw-inferior-connect.c */

typedef void (*LwConnectedFunc) (gpointer data);

/* Ends the run that there may be, connects, and then calls @func. That is left out if the
 * connection fails, which is a "problem", or if the inferior is given something else to do. */
void lw_inferior_connect (
    LwInferior *self, LwVia *via, LwConnectedFunc func, gpointer data, GDestroyNotify destroy);

/* lw-inferior-focus.c. These do nothing unless stopped. If there is no such thread or frame, the
 * focus stays, and a "problem" says why. */
void lw_inferior_set_focus (LwInferior *self, const LwFocus *focus);
void lw_inferior_set_context (LwInferior *self, const LwContext *context);
void lw_inferior_focus_host (LwInferior *self);
void lw_inferior_select_frame (LwInferior *self, int level);
/* Whether it is a thread of the focus kernel whose block has yet to start, as far as the order of
 * the blocks tells. May wait. */
gboolean
lw_view_check_upcoming (const LwView *self, LwJob *job, const LwFocus *thread, GError **error);
/* Whether a GPU thread could have the focus at this stop; the error says why not. May wait. */
gboolean lw_view_check_focus (const LwView *self, LwJob *job, const LwFocus *focus, GError **error);
