#pragma once

#include "core/inferior/lw-addin.h"
#include "core/inferior/lw-history.h"
#include "core/inferior/lw-server.h"
#include "core/inferior/lw-startup.h"
#include "core/inferior/lw-watchdog.h"
#include "core/inferior/lw-wrapper.h"
#include "core/recording/lw-recording-file.h"

struct _LwInferior
{
  GObject parent_instance;

  LwServices *services;
  GPtrArray *addins;
  LwFaults *faults;
  LwLog *log; /* NULL for the session's */
  LwTarget *target;
  GSignalGroup *machine_signals;
  guint connection_id; /* of what waits for a connection; 0 if nothing does */
  int exit_status;
  LwElfInfo elf;
  LwDebuggerInfo debugger;

  /* These last for one run. */
  LwBackend *backend;
  LwCaches *caches;
  LwRecordingFile *recording_file;
  LwStartup *startup;
  GPtrArray *library_jobs; /* that fetch libraries from another machine */
  LwWatchdog *watchdog;
  LwServer *server;
  gboolean launching;
  LwWrapper *wrapper; /* it outlasts a run that ends by itself, as the script goes on */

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

  gboolean keeps_history;
  GPtrArray *records; /* oldest first */
  gsize records_size; /* of all but the last */
  GPtrArray *recording_jobs;
  guint steps_back;
  LwView *past_view; /* NULL at the present */
  char *past_message;
};

/* Calls a hook of every addin that has it. */
#define LW_CALL_ADDINS(inferior, hook, ...)                                                        \
  for (guint addin_ = 0; addin_ < (inferior)->addins->len; addin_++)                               \
    if (LW_ADDIN_GET_CLASS ((inferior)->addins->pdata[addin_])->hook != NULL)                      \
  LW_ADDIN_GET_CLASS ((inferior)->addins->pdata[addin_])                                           \
      ->hook ((inferior)->addins->pdata[addin_], ##__VA_ARGS__)

/* Takes @view, which may be NULL. */
void lw_inferior_set_view (LwInferior *self, LwView *view);
/* Cancels the jobs of the view, and has the models fetch again. */
void lw_inferior_start_generation (LwInferior *self);
void lw_inferior_emit_changed (LwInferior *self);
/* Returns to the present, and records a new stop or a new focus. @view may be NULL. */
void lw_history_follow (LwInferior *self, const LwView *view);
void lw_history_clear (LwInferior *self);
/* "diverge<<<1, 64>>>, lab.cu:29" */
char *lw_view_describe_place (const LwView *view);
void lw_inferior_drop_backend (LwInferior *self);
/* May wait. */
void lw_inferior_await_libraries (LwInferior *self);
void lw_inferior_follow_sources (LwInferior *self, const char *program);
/* Fails, if the machine of the target is lost. Returns whether it is. */
gboolean lw_inferior_notice_loss (LwInferior *self);
/* Ends the run, and shows that another is about to start. */
void lw_inferior_begin_launch (LwInferior *self, const char *message);
char *lw_inferior_describe_view (LwInferior *self, const LwView *view);
gboolean lw_inferior_notice_kill (LwInferior *self);
/* @file, which may be NULL, is where the program starts. */
void lw_inferior_show_ready (LwInferior *self, const char *file, int line);

/* The first job of a debugger. @data is the inferior. To inspect a program is to show the source of
 * main(), so that there is somewhere to click a breakpoint. */
void lw_inferior_open_dump_job (LwJob *job, gpointer data);
void lw_inferior_inspect_job (LwJob *job, gpointer data);
void lw_inferior_run_job (LwJob *job, gpointer data);
void lw_inferior_attach_job (LwJob *job, gpointer data);
void lw_inferior_connect_job (LwJob *job, gpointer data);
