#pragma once

#include "core/gdb/lw-gdb-launch.h"
#include "core/gpu/lw-faults.h"
#include "core/gpu/lw-gpu-types.h"
#include "core/places/lw-locator.h"
#include "core/run/lw-breakpoints.h"
#include "core/session/lw-log.h"
#include "core/session/lw-source-map.h"

typedef enum
{
  LW_STATE_IDLE,
  LW_STATE_RUNNING, /* also while the debugger starts or a dump opens */
  LW_STATE_STOPPED,
  LW_STATE_EXITED,
  LW_STATE_FAILED,
} LwState;

/* Where the user is looking in a stopped program. It never changes; the session makes a new one.
 * A job takes a reference, and has all that it needs. */
typedef struct
{
  guint stop_id; /* the same for all views of one stop */
  LwContext context;
  LwFrame *frame; /* the selected one */
  LwFrame *top_frame;
  GPtrArray *devices;     /* of LwDevice; empty until the program has started CUDA */
  GPtrArray *kernels;     /* of LwKernel */
  LwLocator *locator;     /* the same for all views of one stop */
  const LwKernel *kernel; /* of the focus; NULL on the host */
  LwWarp warp;            /* of the focus; valid with a kernel */
  guint lane;
  /* NULL unless the debugger has failed to list the devices, the kernels or the warp's lanes. Those
   * above then hold no more than it takes to read the focus thread. */
  char *gpu_error;
  int pid; /* of the program, if it runs on this machine; else 0 */
} LwView;

LwView *lw_view_ref (LwView *self);
void lw_view_unref (LwView *self);
GPtrArray *
lw_view_list_frames (const LwView *self, LwJob *job, int first, int count, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwView, lw_view_unref)

/* A target and all that the user has set up for it, across runs of the debugger.
 *
 * Signals:
 *   changed                       the state, the message, the advice or the target
 *   changed-for-long              the same, but silent through a quick step: for what would flicker
 *   invalidated                   all values are out of date: there is a new view, or none
 *   stopped                       a new stop; follows "invalidated"
 *   problem (const char *)        something that the user asked for could not be done
 *   reveal (const char *, int)    a source file, as the debugger names it, and a line to show */
#define LW_TYPE_SESSION (lw_session_get_type ())
G_DECLARE_FINAL_TYPE (LwSession, lw_session, LW, SESSION, GObject)

/* lw-session.c */
LwSession *lw_session_new (GSettings *settings);
GSettings *lw_session_get_settings (LwSession *self);
LwLog *lw_session_get_log (LwSession *self);
LwBreakpoints *lw_session_get_breakpoints (LwSession *self);
LwFaults *lw_session_get_faults (LwSession *self);
const char *lw_session_get_terminal (LwSession *self);
LwSourceMap *lw_session_get_source_map (LwSession *self);
const LwTarget *lw_session_get_target (LwSession *self);
const LwDebuggerInfo *lw_session_get_debugger (LwSession *self);
LwBackend *lw_session_get_backend (LwSession *self);
LwState lw_session_get_state (LwSession *self);
const char *lw_session_get_message (LwSession *self);
const char *lw_session_get_advice (LwSession *self);
gboolean lw_session_needs_restart (LwSession *self);
const LwStop *lw_session_get_stop (LwSession *self);
LwView *lw_session_get_view (LwSession *self);
guint lw_session_get_epoch (LwSession *self);
gboolean lw_session_is_live (LwSession *self);
gboolean lw_session_has_debug_info (LwSession *self);
gboolean lw_session_is_starting (LwSession *self);
void lw_session_dismiss_advice (LwSession *self);
gboolean lw_session_is_busy (LwSession *self);
void lw_session_invalidate (LwSession *self);
void lw_session_report_problem (LwSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void lw_session_report_problem_at (LwSession *self, const char *file, int line, const char *bytes);
void lw_session_reveal (LwSession *self, const char *file, int line);
LwJob *lw_session_start_job (
    LwSession *self, LwPriority priority, LwJobFunc func, gpointer data, GDestroyNotify destroy);

/* lw-session-launch.c */
void lw_session_set_terminal (LwSession *self, const char *path);
void lw_session_set_debugger (LwSession *self, const char *path);
gboolean lw_session_has_chosen_debugger (LwSession *self);
char *lw_session_find_debugger (LwSession *self, GError **error);
char *lw_session_dup_default_debugger (LwSession *self);
void lw_session_set_target (LwSession *self, const LwTarget *target, const char *message);
void lw_session_open (LwSession *self, const LwTarget *target);
void lw_session_start (LwSession *self);
void lw_session_stop (LwSession *self);
void lw_session_close (LwSession *self);

/* lw-session-focus.c */
void lw_session_set_focus (LwSession *self, const LwFocus *focus);
gboolean lw_view_check_focus (const LwView *self, LwJob *job, const LwFocus *focus, GError **error);
void lw_session_set_context (LwSession *self, const LwContext *context);
void lw_session_focus_host (LwSession *self);
void lw_session_select_frame (LwSession *self, int level);
