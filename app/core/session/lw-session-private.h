#pragma once

#include "core/checker/lw-checker.h"
#include "core/run/lw-runner.h"
#include "core/session/lw-elf.h"
#include "core/session/lw-session.h"
#include "core/session/lw-watchdog.h"

struct _LwSession
{
  GObject parent_instance;

  GSettings *settings;
  LwLog *log;
  LwBreakpoints *breakpoints;
  LwSourceMap *source_map;
  LwFaults *faults;
  LwRunner *runner;
  LwChecker *checker;
  char *terminal;
  char *debugger_path; /* from the command line; it wins over the target's */

  LwTarget *target;
  LwElfInfo elf;
  LwBackend *backend;
  LwWatchdog *watchdog;
  LwDebuggerInfo debugger;
  gboolean launching;

  LwState state;
  char *message;
  char *advice;
  gboolean needs_restart;
  guint long_run_source;

  LwStop *stop;
  guint epoch;
  char *stop_message;
  char *stop_place; /* as that message names it */
  int stop_frame;
  guint stop_id;
  LwView *view;
  LwJob *focus_job;
  GPtrArray *view_jobs; /* cancelled when the view goes */
};

void lw_session_set_state (LwSession *self, LwState state, const char *message);
void lw_session_set_advice (LwSession *self, const char *advice, gboolean needs_restart);
void lw_session_set_view (LwSession *self, LwView *view);
void lw_session_leave_view (LwSession *self, LwState state, const char *message);
void lw_session_drop_backend (LwSession *self);
void lw_session_follow_sources (LwSession *self, const char *program);
char *lw_session_explain_missing_part (LwSession *self, const char *source);
void lw_session_fail (LwSession *self, const char *message);
char *lw_session_describe_view (LwSession *self, const LwView *view);
gboolean lw_session_notice_kill (LwSession *self);
void lw_session_show_stop (LwSession *self, LwJob *job, LwStop *stop);
LwView *
lw_session_read_view (LwSession *self, LwJob *job, const LwFocus *focus, int frame, GError **error);

/* For lw_session_read_view(): the innermost frame that has source. */
#define LW_FRAME_WITH_SOURCE (-1)
/* The top frame, or the one around it that stands at the same line. */
#define LW_FRAME_OF_LINE (-2)
