#pragma once

#include "core/session/lw-session.h"

/* Where a kernel's threads are, and which of them wait at a barrier. */

typedef enum
{
  LW_WAIT_NONE,
  LW_WAIT_LIKELY, /* in a loop, a thread that has just been let through looks the same */
  LW_WAIT_CERTAIN,
} LwWait;

typedef struct
{
  const char *file; /* interned; the innermost in the user's own code, or NULL */
  int line;         /* of the barrier, for threads that wait */
  guint64 pc;       /* sets groups without a line apart */
  LwWait wait;
  guint n_threads;
  guint n_warps;
  gboolean has_whole_warps;
  LwFocus first;

  /*< private >*/
  guint64 last_warp;
} LwThreadGroup;

GArray *lw_groups_find (LwJob *job, const LwKernel *kernel, GError **error);
char *lw_group_describe (const LwThreadGroup *self, const LwKernel *kernel, gboolean names_file);
char *lw_groups_describe (const GArray *groups, const LwKernel *kernel);
