#pragma once

#include "core/ranks/lw-merged-stack.h"
#include "core/report/lw-dump-listing.h"
#include "core/report/lw-launch-partings.h"

/* All that there is to say about the dumped processes of a job. It never changes. */
typedef struct
{
  GPtrArray *ranks;      /* all of them, each with its LwDumpedProcess */
  GPtrArray *compared;   /* without launchers, and helpers that only wait on the host */
  GPtrArray *groups;     /* of LwRankGroup, without those that cannot be read */
  GPtrArray *unreadable; /* the ranks whose process has an error */
  guint n_dumps;         /* that have been read */
  GArray *partings;      /* of LwLaunchParting */
  GArray *stacks;        /* of LwStackLine */
  char *summary;         /* what sets the odd ones apart, a sentence a line; may be empty */

  LwCaptureSummary *capture; /* may be NULL */
  char *capture_folder;
} LwRanksReport;

/* lw-ranks-report.c */

/* Takes all from @listing, whose processes have been read. May wait, so only a fiber may call it.
 */
LwRanksReport *lw_ranks_report_new (LwDumpListing *listing, LwSourceMap *source_map);
void lw_ranks_report_free (LwRanksReport *self);
/* The one to look at first; NULL if none could be read. */
LwRank *lw_ranks_report_get_oddest (const LwRanksReport *self);

/* lw-ranks-sentences.c */

/* How @ranks differ, a sentence a line. */
char *lw_ranks_dup_sentences (const GPtrArray *ranks, const GArray *partings);

/* lw-ranks-sizes.c */

/* Adds those on the sizes of kernels to an array of strings. */
void lw_ranks_add_size_sentences (const GPtrArray *ranks, GPtrArray *sentences);

/* lw-ranks-report-text.c */

/* "4 dumps in 2 groups" */
char *lw_ranks_report_dup_title (const LwRanksReport *self);
/* What was captured, and why; NULL unless it is of a capture. */
char *lw_ranks_report_describe_capture (const LwRanksReport *self);
/* The notes of the processes of @group, a line for each with those that it is true of; or NULL. */
char *lw_rank_group_dup_notes (const LwRankGroup *group);
/* "a.nvcudmp cannot be read. The dump is damaged…" */
char *lw_dumped_process_describe_error (const LwDumpedProcess *self);
char *lw_ranks_report_to_text (const LwRanksReport *self);

/* lw-ranks-report-json.c */

/* Adds members to an open object. */
void lw_ranks_report_describe (const LwRanksReport *self, JsonBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwRanksReport, lw_ranks_report_free)
