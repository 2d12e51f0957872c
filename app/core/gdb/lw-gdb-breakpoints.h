#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"
#include "mi/lw-mi-value.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

typedef struct
{
  gboolean enabled;
  gboolean bad_condition;
  gboolean on_device; /* not in the debugger's reply: set once that has been asked */
  guint64 address;    /* 0 while pending */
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

/* Exactly one of file, function and data is set. */
typedef struct
{
  const char *file;
  int line;
  const char *function;
  const char *data; /* an expression whose memory is watched */
  const char *condition;
} LwBreakpointRequest;

LwBreakpointState *lw_breakpoint_state_copy (const LwBreakpointState *self);
void lw_breakpoint_state_free (LwBreakpointState *self);
/* @self may be NULL. */
gboolean lw_breakpoint_state_is_at (const LwBreakpointState *self, guint64 address);
/* @numbers is an array of int. */
gboolean lw_breakpoint_numbers_contain (const GArray *numbers, int number);

LwBreakpointState *lw_gdb_parse_breakpoint (const LwMiValue *results);
LwBreakpointState *
lw_gdb_insert_breakpoint (LwJob *job, const LwBreakpointRequest *request, GError **error);
void lw_gdb_delete_breakpoint (LwJob *job, int number);
/* The debugger does not report this change, so it is noted in @state, before waiting. */
void lw_gdb_enable_location (LwJob *job, LwBreakpointState *state, guint index, gboolean enabled);
void lw_gdb_enable_breakpoints (LwJob *job, const GArray *numbers, gboolean enabled);
/* Deletes the breakpoints that @numbers lists, and lists there new ones at @addresses, which are in
 * GPU code. @addresses may be NULL, and @thread then too. */
gboolean lw_gdb_replace_step_breakpoints (LwJob *job,
                                          const LwFocus *thread,

                                          const GArray *addresses,
                                          GArray *numbers,
                                          GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwBreakpointState, lw_breakpoint_state_free)
