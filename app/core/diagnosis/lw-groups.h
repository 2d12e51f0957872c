#pragma once

#include "core/inferior/lw-inferior.h"

/* Where a kernel's threads are, and what they wait for. */

typedef struct
{
  const char *file; /* interned; the innermost in the user's own code, or NULL */
  int line;
  gboolean names_file; /* the line alone would be taken for one of the kernel's own file */
  guint64 pc;          /* sets groups without a line apart */
  LwWait wait;
  guint n_threads;
  guint n_warps;
  LwFocus first;

  /*< private >*/
  const char *label;
  guint64 last_warp;
  guint n_launched; /* in its warps */
} LwThreadGroup;

/* A new array of LwThreadGroup: those at a barrier, then the others, each by line. May wait. */
GArray *
lw_thread_groups_find (LwLocator *locator, LwJob *job, const LwKernel *kernel, GError **error);
/* "3 warps wait at the barrier on line 94" */
char *lw_thread_group_describe (const LwThreadGroup *self, const LwKernel *kernel);
/* "3 warps wait at the barrier on line 94; warp 2 is at line 92" */
char *lw_thread_groups_describe (const GArray *groups, const LwKernel *kernel);
