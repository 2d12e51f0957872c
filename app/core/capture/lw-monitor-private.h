#pragma once

#include "core/base/lw-fiber.h"
#include "core/capture/lw-gathering.h"
#include "core/capture/lw-run-folder.h"
#include "recorder/lw-link.h"

#define LW_MONITOR_TICK_MSEC 250

typedef struct
{
  gboolean is_first;
  const char *run_folder;
  const char *node_folder;
  char *state_path;
  char *node_path;
  LwRunState run;
  LwNodeState node;

  int listener;
  GHashTable *processes; /* LwJobProcesses by their ids */
  GHashTable *ranks;     /* the set of those that have been seen */
  GArray *held;          /* the connections of processes that wait for the gathering's end */
  GArray *aborted;       /* those of processes that the driver is aborting after our dump */

  LwGathering gathering; /* the latest */
  gboolean is_gathering;
  gint64 gathering_end;
  LwFiberLock tracing; /* a thread can have only one tracer */
  gint64 start_time;
  gboolean has_progress; /* since it was last looked for */
  gint64 end_time;       /* when the processes were told to end, or 0 */
  gboolean is_over;      /* the run is, or this node's part in it */
  guint n_fibers;
} LwMonitor;

/* lw-monitor.c */

/* Reads the supervisor's state, and acts on it. */
void lw_monitor_follow_run (LwMonitor *self);
void lw_monitor_write_state (LwMonitor *self);
/* Begins a gathering, or adds @process to the present one, if its end deserves that. */
void lw_monitor_consider (LwMonitor *self, LwJobProcess *process, LwCause cause);
/* A monitor that is not the first ends with its last process. */
void lw_monitor_end_if_idle (LwMonitor *self);

/* lw-monitor-processes.c */

gboolean lw_monitor_listen (LwMonitor *self);
/* A new array, with a reference to each. */
GPtrArray *lw_monitor_list_processes (LwMonitor *self);
/* Adds the descendants that do not have the preloaded library. */
void lw_monitor_adopt (LwMonitor *self);
/* Notices the processes that have ended without a word. */
void lw_monitor_poll_processes (LwMonitor *self);
/* Watches for the dumps of faults, also where a gathering has stopped that. */
void lw_monitor_watch_dumps (LwMonitor *self);
/* Lets the held processes go on to their ends. */
void lw_monitor_release (LwMonitor *self);
void lw_monitor_release_aborted (LwMonitor *self);

/* lw-monitor-progress.c */

/* A fiber that keeps the node's idle time, until the monitor is over. */
void lw_monitor_watch_progress (gpointer data);
