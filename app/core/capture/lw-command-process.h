#pragma once

#include <signal.h>

#include "core/capture/lw-capture-setup.h"

/* The command of a capture. It has the supervisor's streams, terminal and process group, and gets
 * the signals that are sent to the supervisor. There may be no other thread. */
typedef struct
{
  int pid;
  int signals; /* a signalfd */
  gboolean has_ended;
  int wait_status;
} LwCommandProcess;

typedef enum
{
  LW_NEWS_NONE,
  LW_NEWS_REQUEST,      /* SIGUSR1 */
  LW_NEWS_INTERRUPTION, /* Ctrl+C or a hangup */
  LW_NEWS_RESUMPTION,   /* SIGCONT */
} LwNews;

/* A program that cannot be run says so, and ends as it would in a shell. */
gboolean lw_command_process_start (LwCommandProcess *self,
                                   char **command,
                                   const LwCaptureSetup *setup,
                                   GError **error);
/* Waits for at most @msec, until a signal comes or the command ends. */
LwNews lw_command_process_wait (LwCommandProcess *self, int msec);
/* As a shell gives it. */
int lw_command_process_get_status (const LwCommandProcess *self);
/* Ends the supervisor by SIGINT if the command has ended so. Only then does a shell stop its
 * script. */
void lw_command_process_pass_interruption (const LwCommandProcess *self);
