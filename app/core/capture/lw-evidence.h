#pragma once

#include <json-glib/json-glib.h>

#include "core/recording/lw-host-stack.h"

/* The JSON files in the folder of a capture: see docs/capture.md. What reads or writes a file
 * blocks, and any thread may call it. */

#define LW_EVIDENCE_VERSION 1
#define LW_DUMP_SUFFIX ".nvcudmp"
#define LW_SUMMARY_NAME "summary.json"

/* Why evidence was gathered. */
typedef enum
{
  LW_CAUSE_NONE,
  LW_CAUSE_EXCEPTION,  /* of a GPU */
  LW_CAUSE_SIGNAL,     /* a fatal one, such as SIGSEGV */
  LW_CAUSE_UNCAUGHT,   /* an exception of Python's */
  LW_CAUSE_EXIT,       /* with a status that is not 0 */
  LW_CAUSE_KILLED,     /* a process vanished, as by SIGKILL */
  LW_CAUSE_TERMINATED, /* a rank was sent SIGTERM */
  LW_CAUSE_HANG,
  LW_CAUSE_REQUEST,
} LwCause;

typedef enum
{
  LW_ROLE_PROCESS,  /* it has no rank */
  LW_ROLE_RANK,     /* the one process that stands for its rank */
  LW_ROLE_WORKER,   /* another with that rank, such as a loader of data */
  LW_ROLE_LAUNCHER, /* mpirun, torchrun, a shell: not to be compared with the others */
} LwRole;

typedef struct
{
  int id;
  char *name;
  gboolean is_faulting;     /* it took the signal, raised the exception or called exit() */
  GPtrArray *frames;        /* of LwHostFrame, innermost first */
  GPtrArray *python_frames; /* the same; empty without Python */
} LwCapturedThread;

/* NAME.json. Its dump and record, if it has them, are NAME.nvcudmp and NAME.lwrec. */
typedef struct
{
  LwRole role;
  int rank; /* or -1 */
  char *host;
  int pid;
  GStrv command;
  LwCause cause;      /* of the gathering, and so the same in all processes */
  LwCause end;        /* what had befallen this one; LW_CAUSE_NONE if it was running */
  int signal;         /* for LW_CAUSE_SIGNAL and LW_CAUSE_TERMINATED */
  int status;         /* for LW_CAUSE_EXIT */
  char *raised;       /* the type, for LW_CAUSE_UNCAUGHT; else NULL */
  GPtrArray *notes;   /* sentences on what is missing, and why */
  GPtrArray *threads; /* of LwCapturedThread, the main one first */
} LwCapturedProcess;

typedef struct
{
  GStrv command;
  char *host;
  char *started; /* in ISO 8601 */
  int seconds;   /* that the command ran */
  int status;    /* as a shell gives it; -1 if it had not ended */
  LwCause cause;
  gboolean dumps_all; /* else only the processes that were ending anyway have dumps */
  char *description;  /* a sentence, such as "Rank 2 on gpu7 received SIGSEGV."; may be NULL */
} LwCaptureSummary;

/* As in the files: "signal", "hang". NULL for LW_CAUSE_NONE. */
const char *lw_cause_get_name (LwCause cause);

LwCapturedThread *lw_captured_thread_new (int id);
void lw_captured_thread_free (LwCapturedThread *self);

LwCapturedProcess *lw_captured_process_new (void);
/* Fails with LW_ERROR_UNAVAILABLE for JSON that is something else, and otherwise if it is damaged
 * or of a later version. No string of the result is NULL, but @raised and those of frames. */
LwCapturedProcess *lw_captured_process_parse (const char *data, gsize size, GError **error);
LwCapturedProcess *lw_captured_process_read (const char *path, GError **error);
char *lw_captured_process_print (const LwCapturedProcess *self);
/* "received SIGSEGV", "exited with status 3"; NULL if it was running. */
char *lw_captured_process_describe_end (const LwCapturedProcess *self);
void lw_captured_process_free (LwCapturedProcess *self);

/* These fail in the same ways. */
LwCaptureSummary *lw_capture_summary_parse (const char *data, gsize size, GError **error);
LwCaptureSummary *lw_capture_summary_read (const char *folder, GError **error);
char *lw_capture_summary_print (const LwCaptureSummary *self);
void lw_capture_summary_free (LwCaptureSummary *self);

/* Where the capture of that @number, from 1, lies: @folder itself, and then its "capture-2". */
char *lw_capture_dup_folder (const char *folder, guint number);
/* The number of the latest; 0 if there is none. */
guint lw_capture_get_latest (const char *folder);
/* Where the latest lies. That is @folder itself if it holds no other, or none at all. */
char *lw_capture_find_latest (const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwCapturedProcess, lw_captured_process_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwCaptureSummary, lw_capture_summary_free)
