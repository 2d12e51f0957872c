#pragma once

#include "core/capture/lw-run-folder.h"

/* What the supervisor knows of the monitors. Runs that use one folder at the same time are one job,
 * so it includes theirs. */
typedef struct _LwNodeList LwNodeList;

typedef enum
{
  LW_JOB_MOVES,
  LW_JOB_HANGS,
  LW_JOB_UNSEEN, /* it would hang, were not a part of it out of sight */
} LwJobVerdict;

LwNodeList *lw_node_list_new (const char *run);
void lw_node_list_free (LwNodeList *self);
/* Reads their states. @now is a clock that stands still while the supervisor does. It blocks. */
void lw_node_list_update (LwNodeList *self, gint64 now);

/* These tell of the last update. */

/* Whether all have done that gathering, which began at @since, or have fallen silent. */
gboolean lw_node_list_has_gathered (LwNodeList *self, guint number, gint64 since);
/* Whether any has had a process dumped in it. */
gboolean lw_node_list_has_dumped (LwNodeList *self, guint number);
LwJobVerdict lw_node_list_judge (LwNodeList *self, GTimeSpan hang_after);
/* Of this run's own monitors that have not ended, and optionally of their processes. */
guint lw_node_list_count (LwNodeList *self, guint *n_processes);
/* The hosts on which no monitor could be started, with commas; or NULL. */
char *lw_node_list_dup_failed_hosts (LwNodeList *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwNodeList, lw_node_list_free)
