#pragma once

#include "core/project/lw-workspace.h"
#include "core/search/lw-spot.h"

/* What the last build said about one line. The spot's label has a line for each message. */
typedef struct
{
  LwSpot *spot;
  gboolean is_error; /* else they are all warnings */
} LwBuildError;

/* The lines that the last build complained of. They last until the next build, or another project.
 *
 * Signals:
 *   changed */
#define LW_TYPE_BUILD_ERRORS (lw_build_errors_get_type ())
G_DECLARE_FINAL_TYPE (LwBuildErrors, lw_build_errors, LW, BUILD_ERRORS, GObject)

/* Takes them from @log while @workspace builds. It keeps no reference to either. */
LwBuildErrors *lw_build_errors_new (LwWorkspace *workspace, LwLog *log);
guint lw_build_errors_get_count (LwBuildErrors *self);
/* A new table of the const LwBuildErrors of one file, by their lines in its present @text. */
GHashTable *lw_build_errors_dup_lines (LwBuildErrors *self, const char *path, const char *text);
/* The next or the previous one, around the ends. Errors come before warnings. Borrowed; NULL if
 * there are none. */
const LwBuildError *lw_build_errors_step (LwBuildErrors *self, gboolean is_forward);
gboolean lw_build_errors_has_file (LwBuildErrors *self, const char *path);
