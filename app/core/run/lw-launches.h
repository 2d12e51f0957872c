#pragma once

#include "core/run/lw-prefilter.h"

/* The numbers of a run's kernel launches, for @launch(), and when a breakpoint that names one has
 * to be in force. Until then it is disabled, so earlier launches pass at full speed.
 *
 * cuda-gdb announces each launch, but cannot stop for one. The host therefore stops at each call
 * that launches a kernel, which comes before the announcement. */
typedef struct _LwLaunches LwLaunches;

/* The number of a launch that came after the last one that could be counted. */
#define LW_LAUNCH_LATER G_MAXUINT

LwLaunches *lw_launches_new (void);
void lw_launches_free (LwLaunches *self);

/* The host is about to launch a kernel. */
void lw_launches_note_call (LwLaunches *self);
/* @kernel is the debugger's number. Returns that of the launch, or LW_LAUNCH_LATER. */
guint lw_launches_note_start (LwLaunches *self, int kernel);
void lw_launches_note_end (LwLaunches *self, int kernel);
/* So many have come, unannounced, and the host is about to launch the next. */
void lw_launches_skip (LwLaunches *self, guint count);
/* Whether the host has come to the call that makes that launch. */
gboolean lw_launches_has_begun (LwLaunches *self, guint number);
/* Launches may be missed from now on, so none is counted any more. */
void lw_launches_close (LwLaunches *self);
gboolean lw_launches_is_closed (LwLaunches *self);

guint lw_launches_get_count (LwLaunches *self);
guint lw_launches_get_number (LwLaunches *self, int kernel);
/* The first launch that @prefilter names and that has yet to be announced, or 0. */
guint lw_launches_find_awaited (LwLaunches *self, LwPrefilter *prefilter);
/* Whether a thread may hit such a breakpoint before the host's next call. */
gboolean lw_launches_may_hit (LwLaunches *self, LwPrefilter *prefilter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwLaunches, lw_launches_free)
