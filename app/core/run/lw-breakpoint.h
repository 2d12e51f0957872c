#pragma once

#include <json-glib/json-glib.h>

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

/* What the user asked for. It outlives every debugger, and has a binding for each inferior. */
#define LW_TYPE_BREAKPOINT (lw_breakpoint_get_type ())
G_DECLARE_FINAL_TYPE (LwBreakpoint, lw_breakpoint, LW, BREAKPOINT, LwRow)

struct _LwBreakpoint
{
  LwRow parent_instance;

  /* After a change, call lw_breakpoints_edited(). */
  char *file; /* absolute, or a tail such as the base name */
  int line;
  char *function; /* instead of a file */
  char *data;     /* instead of a file: an expression whose memory is watched */
  gboolean enabled;
  char *condition;
  LwHitRule hit_rule;
  guint hit_count;
  char *trace; /* if set, it is logged with each {expression} filled in, and the run continues */

  JsonObject *stored;    /* what it was loaded from, for the members that are not known; or NULL */
  gboolean is_inherited; /* it was there when an earlier program was closed */
  GPtrArray *bindings;
  GArray *sites; /* of LwBreakpointSite: where a function's has bound, also while it is disabled */
};

/* What one inferior has made of a breakpoint. It lives as long as both of them. */
typedef struct
{
  LwBreakpoint *request;
  gconstpointer owner;

  LwBreakpointState *state; /* NULL while the debugger does not have it */
  char *watched;            /* the debugger's expression for the memory of a data breakpoint */
  gboolean is_lifted;       /* the debugger has it without its condition */
  LwPrefilter *prefilter;   /* NULL without a condition */
  gboolean is_dormant;      /* the debugger has it disabled, since it cannot be hit for now */
  LwBreakpointState *probe; /* the prefilter's twin without a condition, or NULL */
  gboolean bound;
  gboolean was_bound;
  guint hits;
  char *error;
  gboolean dirty;
} LwBreakpointBinding;

/* lw-breakpoint.c */
char *lw_breakpoint_describe (LwBreakpoint *self);
/* "= 3", "% 3" or ">= 3"; NULL if every hit counts. */
char *lw_breakpoint_describe_hit_rule (LwBreakpoint *self);
/* Reads such a text. A bare number is "=", and an empty text is every hit. */
gboolean lw_breakpoint_parse_hit_rule (LwBreakpoint *self, const char *text, GError **error);
/* Makes it stop only in one block or thread. This replaces an earlier choice of that kind, and
 * keeps the rest of the condition. */
void lw_breakpoint_confine (LwBreakpoint *self, const LwFocus *focus, gboolean to_thread);
/* The lines that it is shown on, one by one. FALSE past the last. */
gboolean lw_breakpoint_get_site (LwBreakpoint *self, guint index, LwBreakpointSite *site);
/* Until its module loads, a kernel's breakpoint is reported at the end of the host's stub, and
 * then briefly at an unrelocated address. Neither will ever be hit. */
gboolean lw_breakpoint_is_real_location (LwBreakpoint *self, const LwBreakpointLocation *location);
/* Whether the debugger can stop at it when the user wants no stop. */
gboolean lw_breakpoint_may_auto_continue (LwBreakpoint *self);
/* Whether it must hear of every warp that is on it, whatever the debugger has stopped for. */
gboolean lw_breakpoint_counts_warps (LwBreakpoint *self);
gboolean lw_is_cuda_source (const char *path);

/* lw-breakpoint-binding.c. These sum up all the bindings. */
gboolean lw_breakpoint_is_bound (LwBreakpoint *self);
/* Whether a debugger has it, but none has the code for it yet. */
gboolean lw_breakpoint_is_waiting (LwBreakpoint *self);
guint lw_breakpoint_get_hits (LwBreakpoint *self);
/* The first of any binding, or NULL. */
const char *lw_breakpoint_get_error (LwBreakpoint *self);
/* The functions that it is in force in. A template has one for each instance. */
GStrv lw_breakpoint_list_places (LwBreakpoint *self);

/* Makes it if there is none. Borrowed. */
LwBreakpointBinding *lw_breakpoint_get_binding (LwBreakpoint *self, gconstpointer owner);
/* A reference to a binding is one to its request. */
LwBreakpointBinding *lw_breakpoint_binding_ref (LwBreakpointBinding *self);
void lw_breakpoint_binding_unref (LwBreakpointBinding *self);
/* For the request alone. */
void lw_breakpoint_binding_free (LwBreakpointBinding *self);
/* For when the debugger has bound it. */
void lw_breakpoint_binding_note_sites (LwBreakpointBinding *self);
gboolean lw_breakpoint_binding_is_at (LwBreakpointBinding *self, guint64 address);
/* Tells whether this hit is one that the hit count asks for. Each inferior counts its own. */
gboolean lw_breakpoint_binding_count_hit (LwBreakpointBinding *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwBreakpointBinding, lw_breakpoint_binding_unref)
