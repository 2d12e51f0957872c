#pragma once

#include "core/base/lw-row.h"
#include "core/gdb/lw-gdb-breakpoints.h"
#include "core/run/lw-prefilter.h"

typedef enum
{
  LW_HITS_ANY,
  LW_HITS_EQUAL,
  LW_HITS_MULTIPLE,
  LW_HITS_AT_LEAST,
} LwHitRule;

typedef struct
{
  const char *file;
  int line;
} LwBreakpointSite;

#define LW_TYPE_BREAKPOINT (lw_breakpoint_get_type ())
G_DECLARE_FINAL_TYPE (LwBreakpoint, lw_breakpoint, LW, BREAKPOINT, LwRow)

struct _LwBreakpoint
{
  LwRow parent_instance;

  /* What the user asked for. After a change, call lw_breakpoints_edited(). */
  char *file; /* absolute, or a tail such as the base name */
  int line;
  char *function; /* instead of a file */
  char *data;     /* instead of a file: an expression whose memory is watched */
  gboolean enabled;
  char *condition;
  LwHitRule hit_rule;
  guint hit_count;
  char *trace; /* if set, it is logged with each {expression} filled in, and the run goes on */

  /* What this run has made of it. */
  LwBreakpointState *state; /* NULL while the debugger does not have it */
  char *watched;            /* the debugger's expression for the memory behind @data */
  gboolean is_lifted;       /* the debugger has it without its condition */
  LwPrefilter *prefilter;   /* NULL without a condition */
  LwBreakpointState *probe; /* the prefilter's twin without a condition, or NULL */
  gboolean bound;
  gboolean was_bound;
  GArray *sites; /* of LwBreakpointSite: where a function's has bound, also while it is disabled */
  guint hits;
  char *error;
  gboolean dirty;
};

char *lw_breakpoint_describe (LwBreakpoint *self);
char *lw_breakpoint_describe_hit_rule (LwBreakpoint *self);
gboolean lw_breakpoint_parse_hit_rule (LwBreakpoint *self, const char *text, GError **error);
void lw_breakpoint_confine (LwBreakpoint *self, const LwFocus *focus, gboolean to_thread);
GStrv lw_breakpoint_list_places (LwBreakpoint *self);
gboolean lw_breakpoint_get_site (LwBreakpoint *self, guint index, LwBreakpointSite *site);
void lw_breakpoint_note_sites (LwBreakpoint *self);
gboolean lw_breakpoint_is_real_location (LwBreakpoint *self, const LwBreakpointLocation *location);
gboolean lw_breakpoint_is_waiting (LwBreakpoint *self);
gboolean lw_breakpoint_is_at (LwBreakpoint *self, guint64 address);
gboolean lw_breakpoint_may_go_on (LwBreakpoint *self);
gboolean lw_breakpoint_counts_warps (LwBreakpoint *self);
gboolean lw_breakpoint_count_hit (LwBreakpoint *self);

gboolean lw_is_cuda_source (const char *path);
