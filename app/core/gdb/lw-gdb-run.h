#pragma once

#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-gdb-stack.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

typedef enum
{
  LW_RESUME_RUN,
  LW_RESUME_CONTINUE,
  LW_RESUME_NEXT,
  LW_RESUME_STEP,
  LW_RESUME_FINISH,
  LW_RESUME_STEP_INSTRUCTION,
  LW_RESUME_NEXT_INSTRUCTION,
} LwResume;

typedef enum
{
  LW_STOP_STEP,
  LW_STOP_BREAKPOINT,
  LW_STOP_CURSOR,
  LW_STOP_ENTRY,
  LW_STOP_DATA, /* a data breakpoint */
  LW_STOP_KERNEL_LAUNCH,
  LW_STOP_INTERRUPT,
  LW_STOP_SIGNAL,
  LW_STOP_THROW,     /* of a C++ exception */
  LW_STOP_EXCEPTION, /* on the GPU */
  LW_STOP_API_ERROR,
  LW_STOP_DUMP, /* a dump with no exception */
  LW_STOP_EXITED,
  LW_STOP_KILLED, /* ended by a signal */
} LwStopReason;

typedef struct
{
  LwStopReason reason;
  gboolean has_focus;
  LwFocus focus;
  LwFrame *frame; /* never NULL, but may be empty */
  int level;      /* of the frame to select, after a step */
  int breakpoint; /* the debugger's number */
  int exit_code;
  char *signal;      /* "SIGSEGV" */
  char *description; /* of the signal, exception or API error */
  char *old_value;   /* of a data breakpoint */
  char *new_value;
  guint64 error_pc;     /* of an exception; 0 if it is not known */
  guint64 kernel_entry; /* of a dump's only kernel; else 0 */
  gboolean is_finding;  /* the dump is one of compute-sanitizer */
  gint64 run_time;      /* in microseconds, after a Continue with no warp frozen; else 0 */
  char *remark;         /* what run control has to add, as a sentence */

  /* What Step Out has returned, or what has been thrown: the name for it, and an expression. */
  char *result_name;
  char *result;
} LwStop;

typedef struct
{
  gboolean break_on_launch;
  gboolean break_on_api_error;
  gboolean follow_child;
} LwRunOptions;

LwStop *lw_stop_new (LwStopReason reason);
void lw_stop_free (LwStop *self);
gboolean lw_stop_is_end (const LwStop *self);

/* Plain gdb refuses those that it lacks. */
void lw_gdb_set_run_options (LwJob *job, const LwRunOptions *options);
/* @signals are names, separated by spaces. */
void lw_gdb_handle_signals (LwJob *job, const char *signals, gboolean stops, gboolean passes);
/* Has a host thread go on at @address when it next runs. */
gboolean lw_gdb_set_pc (LwJob *job, const LwFocus *thread, guint64 address, GError **error);
/* Resumes the program, and waits until it has stopped or exited. */
LwStop *lw_gdb_resume (LwJob *job, const LwContext *context, LwResume how, GError **error);
/* The thread whose breakpoint or step has ended the latest run, or NULL. */
const LwFocus *lw_gdb_get_arrival (LwJob *job);
/* Asks a running program to stop, and does not wait. The stop goes to whoever resumed it. */
void lw_gdb_interrupt (LwBackend *backend);
/* As lw_gdb_interrupt(), during a step of a warp. The step may run to its end. */
void lw_gdb_interrupt_gpu_step (LwBackend *backend);
/* Interrupts the command that the debugger is running. */
void lw_gdb_interrupt_command (LwBackend *backend);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwStop, lw_stop_free)
