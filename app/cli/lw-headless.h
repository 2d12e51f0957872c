#pragma once

#include "core/workbench/lw-script.h"

/* A script that is its own frontend. Docks are in sight, and so are read at each stop, as they
 * would be in the window's default layout: the last one that was asked for in each group of tabs.
 */
#define LW_TYPE_HEADLESS (lw_headless_get_type ())
G_DECLARE_FINAL_TYPE (LwHeadless, lw_headless, LW, HEADLESS, LwScript)

LwHeadless *lw_headless_new (LwWorkbench *workbench, GError **error);
void lw_headless_close (LwHeadless *self);
