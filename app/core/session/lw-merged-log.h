#pragma once

#include "core/base/lw-log.h"

/* Writes once what many ranks log at about the same time: "Ranks 0-63: Stopped at…". */
typedef struct _LwMergedLog LwMergedLog;

LwMergedLog *lw_merged_log_new (LwLog *output);
/* A new log for a rank to write to, for as long as @self exists. */
LwLog *lw_merged_log_open (LwMergedLog *self, guint rank);
void lw_merged_log_flush (LwMergedLog *self);
/* Flushes it. */
void lw_merged_log_free (LwMergedLog *self);
