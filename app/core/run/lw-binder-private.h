#pragma once

#include "core/run/lw-binder.h"

struct _LwBinder
{
  LwAddin parent_instance;

  LwBreakpoints *breakpoints;
  LwBackend *backend; /* NULL between runs */
  GArray *obsolete;   /* numbers that the debugger has yet to delete */
  gboolean fresh_run;
};

void lw_binder_retire (LwBinder *self, LwBreakpointBinding *binding);
void lw_binder_update (LwBinder *self, LwBreakpointState *state, LwBackend *backend);
/* A data breakpoint belongs to the inferior whose memory it watches. */
gboolean lw_breakpoint_binding_is_watched_elsewhere (LwBreakpointBinding *self);
