#pragma once

#include "core/hangs/lw-groups.h"
#include "core/inferior/lw-scope.h"

/* Blocks whose threads wait alike. */
typedef struct
{
  GArray *blocks;      /* of LwDim3, in grid order */
  GArray *groups;      /* the LwThreadGroups of the first */
  GPtrArray *barriers; /* that any of them waits on, and no earlier pattern has; borrowed */
  gboolean is_odd;     /* most blocks are alike, and these are not among them */
} LwBlockPattern;

/* What a second look has shown. */
typedef enum
{
  LW_HANG_UNCONFIRMED,
  LW_HANG_CONFIRMED, /* all threads wait as before */
  LW_HANG_BUSY,      /* the waits are as before, but some threads run */
  LW_HANG_REFUTED,   /* the waits have changed */
} LwHangVerdict;

/* Where a kernel's threads are at one stop, and what they wait for. */
typedef struct
{
  LwDim3 grid_dim;
  GArray *groups;        /* the LwThreadGroups of the whole kernel, by line alone */
  GPtrArray *barriers;   /* of LwBarrier */
  GPtrArray *patterns;   /* of LwBlockPattern, the rarest first; empty if nothing is waited on */
  guint n_sampled_warps; /* in which only two lanes were examined */
  guint n_skipped_blocks;

  LwHangVerdict verdict;

  /*< private >*/
  char *state; /* a checksum of all that changes when a kernel gets on */
  gboolean is_blocked;
} LwHang;

/* May wait. */
LwHang *lw_hang_new (const LwScope *scope, const LwKernel *kernel, GError **error);
LwHang *lw_hang_ref (LwHang *self);
void lw_hang_unref (LwHang *self);
/* Gives a verdict. @earlier is of the same launch, all of which has had time to run since. */
void lw_hang_compare (LwHang *self, const LwHang *earlier);

/* lw-hang-report.c */

/* "block (3,0,0)", or "each of 131 blocks" */
char *lw_block_pattern_describe (const LwBlockPattern *self);
/* Only the rarest patterns are shown, and the commonest. */
gboolean lw_hang_shows_pattern (const LwHang *self, guint index);
/* NULL if all are shown. */
char *lw_hang_describe_other_patterns (const LwHang *self);
char *lw_hang_dup_summary (const LwHang *self);
/* What the summary leaves out, a sentence a line; NULL if there is nothing. */
char *lw_hang_dup_notes (const LwHang *self);
/* NULL before a second look. */
const char *lw_hang_get_verdict (const LwHang *self);
/* Adds members to an open object. @self may be NULL. */
void lw_hang_describe (const LwHang *self, JsonBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwHang, lw_hang_unref)
