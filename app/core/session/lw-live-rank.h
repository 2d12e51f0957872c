#pragma once

#include "core/inferior/lw-addin.h"
#include "core/ranks/lw-rank.h"
#include "core/session/lw-greeting.h"

/* One rank of a live job. If it is debugged, it is an addin of its inferior.
 *
 * Signals:
 *   changed        its state, its view, or the GPUs that it is known to use
 *   progressed     it has come a step further: it has stopped, ended, or loaded a library */
#define LW_TYPE_LIVE_RANK (lw_live_rank_get_type ())
G_DECLARE_FINAL_TYPE (LwLiveRank, lw_live_rank, LW, LIVE_RANK, LwAddin)

struct _LwLiveRank
{
  LwAddin parent_instance;

  guint number;
  LwGreeting *greeting;
  LwMachine *machine;      /* NULL unless it is debugged, and its agent still stands for it */
  int pid;                 /* of the program; 0 until there is one */
  LwFrame *place;          /* of its last stop, or NULL */
  GPtrArray *python_stack; /* of LwFrame, at that stop unless it ended a step; or NULL */
  gboolean has_driver;
  GHashTable *used_gpus; /* the PCI addresses of those on which it has had a context */

  /* For the world. */
  gboolean is_moved; /* by the last move, or the start */
  gboolean has_news; /* it has stopped or ended since the current rank was last reconsidered */

  /*< private >*/
  LwRankState told_state;
};

/* Takes @greeting. */
LwLiveRank *lw_live_rank_new (guint number, LwGreeting *greeting);
/* NULL unless it is debugged. */
LwInferior *lw_live_rank_get_inferior (LwLiveRank *self);
LwRankState lw_live_rank_get_state (LwLiveRank *self);
/* Whether it is starting or running. */
gboolean lw_live_rank_is_under_way (LwLiveRank *self);
gboolean lw_live_rank_is_stopped (LwLiveRank *self);
/* Whether it is debugged, and its program and debugger are gone. */
gboolean lw_live_rank_has_ended (LwLiveRank *self);
/* Whether it is lost, or has exited with an error. */
gboolean lw_live_rank_has_failed (LwLiveRank *self);
/* Whether it has stopped for a signal, an exception or an error. */
gboolean lw_live_rank_is_at_incident (LwLiveRank *self);
/* As it is now, with no stack but Python's. */
LwRank *lw_live_rank_describe (LwLiveRank *self);

#define lw_live_rank_at(ranks, index) ((LwLiveRank *) g_ptr_array_index (ranks, index))

/* "ranks 0, 1 and 3": those of @ranks that pass @test, which may be NULL. NULL if there are none.
 */
char *lw_live_ranks_describe (const GPtrArray *ranks, gboolean (*test) (LwLiveRank *rank));
