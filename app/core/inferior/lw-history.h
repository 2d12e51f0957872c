#pragma once

#include "core/inferior/lw-inferior.h"
#include "core/inferior/lw-record.h"

/* An inferior keeps a record of each stop of its run, and can show one in place of the present.
 * Meanwhile it has no view, so nothing can read the program or write to it. */

/* Past either of these, the oldest records go. */
#define LW_HISTORY_MAX_STOPS 1000
#define LW_HISTORY_MAX_BYTES ((gsize) 64 << 20)

/* Whether a later stop can come, so that this one is worth recording. */
gboolean lw_history_is_kept (LwInferior *self);
/* With the present one. */
guint lw_history_get_count (LwInferior *self);
/* 0 is the present stop, or the last while the program runs. NULL past the oldest. */
LwRecord *lw_history_get (LwInferior *self, guint steps_back);
/* Where to put what has been read in @view. NULL unless that has the record's thread and frame. */
LwRecord *lw_history_get_open (LwInferior *self, const LwView *view);

guint lw_history_get_steps_back (LwInferior *self);
/* The record that is shown; NULL at the present. */
const LwRecord *lw_history_get_past (LwInferior *self);
/* The present view, or else one of the past, in which nothing can be read. NULL unless stopped. */
LwView *lw_inferior_get_shown_view (LwInferior *self);
/* There must be such a record, and the program must be stopped. */
void lw_history_go_to (LwInferior *self, guint steps_back);
/* The same, with the focus on @thread. A "problem" says if that thread was not recorded. */
void lw_history_go_to_thread (LwInferior *self, guint steps_back, const LwFocus *thread);

/* @job is one of the view's, and adds to the record. */
void lw_history_add_job (LwInferior *self, LwJob *job);
/* Whether such a job is still at work. */
gboolean lw_history_is_recording (LwInferior *self);
/* Hurries those jobs, and waits for them. */
void lw_history_complete (LwInferior *self, LwJob *job);
