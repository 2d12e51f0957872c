#pragma once

#include "core/grid/lw-grid-watch.h"

/* What the Grid Watch says about its values. Each text is new, or NULL if there is nothing to say.
 */

char *lw_grid_describe_statistics (LwGridWatch *watch);
/* One line. @thread may be NULL. */
char *lw_grid_describe_thread (LwGridWatch *watch, const LwFocus *thread);
/* Of the search if there is one, else of the scan. */
char *lw_grid_describe_progress (LwGridWatch *watch, double *fraction);
