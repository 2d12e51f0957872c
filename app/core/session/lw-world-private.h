#pragma once

#include "core/session/lw-launcher.h"
#include "core/session/lw-merged-log.h"
#include "core/session/lw-session.h"

#define LW_DEFAULT_PATIENCE (5 * G_TIME_SPAN_SECOND)

struct _LwWorld
{
  GObject parent_instance;

  LwSession *session;
  LwMovedRanks moved;
  GTimeSpan patience;
  LwLauncher *last_launcher; /* of a job that was ended, until it has gone */

  /* These last for one job. */
  LwTarget *target;     /* NULL without a job */
  LwInferior *origin;   /* that was started, and is current until a rank is */
  LwLauncher *launcher; /* NULL before it has started, and once it has ended */
  gboolean debugs_none;
  LwMergedLog *log;
  GPtrArray *ranks;
  guint size;           /* as far as the launcher has told */
  GHashTable *problems; /* that have been reported since the last move */
  char *warning;
  gboolean has_chosen; /* the current rank is no longer just the lowest so far */
  gint64 last_progress;
  gint64 last_work; /* when the debugger of a running rank was last seen to be busy */
  guint n_answered; /* by the debuggers of running ranks, at the last tick */
  gboolean is_changed;
  guint update_source;
  guint tick_source;
};

/* lw-world-moves.c */
void lw_world_note_progress (LwWorld *self);
void lw_world_queue_update (LwWorld *self);
/* Does at once what is queued. */
void lw_world_update (LwWorld *self);
/* For when the job is gone. */
void lw_world_cancel_updates (LwWorld *self);

/* lw-world-news.c: what follows from the ranks' changes, when they have settled for the moment. */
void lw_world_take_news (LwWorld *self);
void lw_world_warn (LwWorld *self);
void lw_world_report_problem (LwWorld *self, const char *message, LwInferior *inferior);
void lw_world_report_end (LwWorld *self, int status, const char *errors);
