#pragma once

#include "core/project/lw-build-message.h"

/* Of a flood, the log gets the first lines, then only errors and warnings, and then the end. */
#define LW_BUILD_HEAD_LINES 3000
#define LW_BUILD_LATE_DIAGNOSTICS 1000
#define LW_BUILD_TAIL_LINES 50
#define LW_BUILD_LINE_BYTES 2000

/* Turns the bytes that a build prints into log entries that lead to their source lines. */
typedef struct _LwBuildOutput LwBuildOutput;

LwBuildOutput *lw_build_output_new (const char *folder, LwLog *log);
void lw_build_output_feed (LwBuildOutput *self, const char *data, gsize size);
void lw_build_output_finish (LwBuildOutput *self);
const LwBuildMessage *lw_build_output_get_first_error (LwBuildOutput *self);
void lw_build_output_free (LwBuildOutput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwBuildOutput, lw_build_output_free)
