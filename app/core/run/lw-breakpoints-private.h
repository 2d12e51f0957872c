#pragma once

#include "core/run/lw-breakpoints.h"

struct _LwBreakpoints
{
  GObject parent_instance;

  LwSourceMap *source_map;
  LwLog *log;
  GListStore *store;
  GArray *obsolete; /* numbers that the debugger has yet to delete */
  gboolean fresh_run;
};

void lw_breakpoints_retire (LwBreakpoints *self, LwBreakpoint *breakpoint);
