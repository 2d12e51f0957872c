#pragma once

#include "core/gdb/lw-job.h"
#include "mi/lw-mi-value.h"

typedef struct
{
  gboolean enabled;
  gboolean bad_condition;
  guint64 address; /* 0 while pending */
  char *function;
  char *file;
  int line;
} LwBreakpointLocation;

/* A breakpoint as the debugger has it. */
typedef struct
{
  int number;
  GArray *locations; /* of LwBreakpointLocation */
} LwBreakpointState;

/* Exactly one of file, function, data and address is set. */
typedef struct
{
  const char *file;
  int line;
  const char *function;
  const char *data; /* an expression whose memory is watched */
  guint64 address;
  const char *condition;
} LwBreakpointRequest;

void lw_breakpoint_state_free (LwBreakpointState *self);

LwBreakpointState *lw_gdb_parse_breakpoint (const LwMiValue *results);
LwBreakpointState *
lw_gdb_insert_breakpoint (LwJob *job, const LwBreakpointRequest *request, GError **error);
void lw_gdb_delete_breakpoint (LwJob *job, int number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwBreakpointState, lw_breakpoint_state_free)
