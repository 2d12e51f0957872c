#pragma once

#include <glib.h>

/* What the debugger is to test in place of a breakpoint's condition; see lw-condition.h.
 *
 * The right expression depends on the types at each location, which are known only once the program
 * has stopped there. So it starts as a guess, and a probe breakpoint without a condition stops once
 * at each location. The guess is what spares a GPU full of warps from being tested lane by lane at
 * that first stop. */
typedef struct _LwPrefilter LwPrefilter;

/* NULL if @condition is not one. */
LwPrefilter *lw_prefilter_new (const char *condition, GError **error);
void lw_prefilter_free (LwPrefilter *self);
/* The expression to give the debugger now, or NULL for none. */
char *lw_prefilter_install (LwPrefilter *self);
gboolean lw_prefilter_is_outdated (LwPrefilter *self);
gboolean lw_prefilter_needs_probe (LwPrefilter *self);
/* Whether to work out the expression for @address at this stop. It can also depend on where the
 * pointers lead, so that is repeated, ever more rarely. */
gboolean lw_prefilter_count_stop (LwPrefilter *self, guint64 address);
/* @expression is NULL if the debugger must always stop at @address. */
void lw_prefilter_learn (LwPrefilter *self, guint64 address, const char *expression);
/* The condition is not valid at @address. */
void lw_prefilter_rule_out (LwPrefilter *self, guint64 address);
/* Whether what the debugger has been given misses no hit at @address. */
gboolean lw_prefilter_covers (LwPrefilter *self, guint64 address);
gboolean lw_prefilter_is_ruled_out (LwPrefilter *self, guint64 address);
/* At every location that has been reached, of which there is at least one. */
gboolean lw_prefilter_is_ruled_out_everywhere (LwPrefilter *self);
