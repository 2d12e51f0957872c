#pragma once

#include "core/capture/lw-evidence.h"

/* The supervisor of a capture and the monitors of its nodes talk only through files. They lie in a
 * hidden folder, within the user's, that lasts as long as the run. All this blocks. */

#define LW_RUN_FOLDER_PREFIX ".capture-"

/* The supervisor writes this. */
typedef struct
{
  GTimeSpan hang_after;  /* or 0 */
  guint next;            /* the number that the next gathering would get */
  guint gathering;       /* the number of the latest, or 0 */
  LwCause cause;         /* of that */
  guint finished;        /* the number of the latest that all nodes are done with */
  gboolean is_aftermath; /* the job has just failed or been interrupted, so more ends will follow */
  gboolean takes_exits;  /* whether a cause that may be harmless is to be gathered for */
  gboolean takes_crashes; /* whether the others are */
  gboolean is_ending;     /* all processes are to be ended */
} LwRunState;

/* Each monitor writes one. */
typedef struct
{
  guint64 count;  /* of writes */
  GTimeSpan idle; /* since the last progress */
  guint gathered; /* the number of the latest gathering that it is done with */
  guint dumped;   /* that of the latest in which it has had a process dumped, and so aborted */
  guint n_processes;
  guint n_ranks;          /* that it has seen */
  guint n_ranks_expected; /* on all nodes together; 0 if that is not known */
  gboolean has_ranks;     /* now */
  gboolean has_clients;
  gboolean has_ended;
} LwNodeState;

/* Whether a job that succeeds may have it. */
gboolean lw_cause_may_be_harmless (LwCause cause);

/* Also if another node has only just made it. */
gboolean lw_shared_file_exists (const char *path);
/* Makes a private file, which must not exist. Returns its descriptor, or -1. */
int lw_private_file_create (const char *path);
/* Replaces a private file in one step. */
gboolean lw_private_file_write (const char *path, const char *text, GError **error);
/* With the files in it. */
void lw_private_folder_remove (const char *folder);

/* A state is written in place, which also works on a full disk. */
gboolean lw_state_write (const char *path, const void *state, gsize size);
/* Leaves @state as it is on failure. */
gboolean lw_state_read (const char *path, void *state, gsize size);
char *lw_run_folder_dup_state_path (const char *run);
/* For the calling monitor. */
char *lw_run_folder_dup_node_path (const char *run, const char *node_folder);
/* Appends the paths of all monitors' states. */
void lw_run_folder_list_nodes (const char *run, GPtrArray *paths);

/* The lowest number after the latest whose place in @folder holds nothing that could be mixed up
 * with a capture. */
guint lw_capture_find_free (const char *folder);
/* Moves @number past the places of runs that have ended. Returns the cause of the gathering that
 * has been begun there, or LW_CAUSE_NONE. */
LwCause lw_run_folder_find_gathering (const char *run, guint *number);
/* Writes @summary to the first free place from @number on, unless it comes upon a gathering first
 * and is one itself. Sets @number to where that was. */
gboolean lw_run_folder_claim (const char *run,
                              guint *number,
                              const LwCaptureSummary *summary,
                              GError **error);
/* The same for a gathering, with the rest of the summary as the supervisor has left it in @run.
 * Returns the cause of the one at @number, which may be another's; LW_CAUSE_NONE on failure. */
LwCause lw_run_folder_begin_gathering (
    const char *run, guint *number, LwCause cause, gboolean dumps_all, const char *description);
/* Whether this run began it, and no other that uses the same folder. */
gboolean lw_run_folder_has_claimed (const char *run, guint number);
/* Removes the files of that capture, and no others. */
void lw_capture_discard (const char *folder, guint number);
