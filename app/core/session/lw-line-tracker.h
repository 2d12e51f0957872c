#pragma once

#include "core/base/lw-splice.h"
#include "core/session/lw-session.h"

/* Keeps breakpoints on their statements while one file is edited, and tells the source map how the
 * text has moved away from the running program. */
typedef struct _LwLineTracker LwLineTracker;

LwLineTracker *lw_line_tracker_new (LwSession *session, const char *path);
void lw_line_tracker_free (LwLineTracker *self);
void lw_line_tracker_add (LwLineTracker *self, const LwSplice *splices, guint n_splices);
void lw_line_tracker_recall (LwLineTracker *self, const LwSplice *splices, guint n_splices);
void lw_line_tracker_commit (LwLineTracker *self, GRefString *old_text);
void lw_line_tracker_revert (LwLineTracker *self);
