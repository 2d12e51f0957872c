#pragma once

#include "core/report/lw-dumped-process.h"

/* The processes that some files and folders stand for. Nothing of them has been read yet. */
typedef struct
{
  GPtrArray *ranks; /* with their LwDumpedProcess; some may yet turn out to be other JSON files */
  LwCaptureSummary *capture; /* of the first folder that has one, or NULL */
  char *capture_folder;      /* where that was found */
} LwDumpListing;

/* What cannot be listed becomes a process with an error. It blocks. */
void lw_dump_listing_init (LwDumpListing *self, const char *const *paths);
void lw_dump_listing_clear (LwDumpListing *self);

/* Whether it is a folder, or the summary that stands for one capture in it. It blocks. */
gboolean lw_path_is_of_many (const char *path);
/* Whether it is a capture's folder, or has dumps and nothing to build. It blocks. */
gboolean lw_is_dump_folder (const char *path);
/* The number in a name such as "rank-2.nvcudmp" or "rank2/core.nvcudmp"; else LW_NO_RANK. */
int lw_rank_from_path (const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwDumpListing, lw_dump_listing_clear)
