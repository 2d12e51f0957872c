#pragma once

#include "core/report/lw-ranks-report.h"

/* Reads many dumps at once, with debuggers of its own. Of those that have one fingerprint, only the
 * first is given to a debugger. */
typedef struct _LwRanksReader LwRanksReader;

/* @done of @total steps. The total grows when it is known how many dumps need a debugger. */
typedef void (*LwProgressFunc) (guint done, guint total, gpointer data);

/* @debugger may be NULL, for the one that the settings name. */
LwRanksReader *lw_ranks_reader_new (GSettings *settings, const char *debugger);
/* Runs the main loop until its debuggers are gone. No reading may be under way. */
void lw_ranks_reader_free (LwRanksReader *self);

/* Only a fiber may call these two, which wait. */

/* Of files and folders. It fails only if it is cancelled, or they have nothing to report on.
 * @progress may be NULL. */
LwRanksReport *lw_ranks_reader_read (LwRanksReader *self,
                                     const char *const *paths,
                                     LwProgressFunc progress,
                                     gpointer data,
                                     GCancellable *cancellable,
                                     GError **error);
LwDumpSummary *lw_ranks_reader_read_dump (LwRanksReader *self,
                                          const char *path,
                                          LwSummaryParts parts,
                                          GCancellable *cancellable,
                                          GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwRanksReader, lw_ranks_reader_free)
