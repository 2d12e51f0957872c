#pragma once

#include "core/values/lw-prediction.h"

/* What is tested in place of a breakpoint's condition, to spare most evaluations of it.
 *
 * In host code that is an expression for the debugger; see lw-condition.h. The right one depends on
 * the types at each location, which are known only once the program has stopped there. So it starts
 * as a guess, and a probe breakpoint without a condition stops once at each location.
 *
 * In GPU code it is the threads' coordinates. cuda-gdb is no faster with a condition than Lanewise,
 * and cannot be paused meanwhile. It also tests only that of the breakpoint which it has picked, in
 * the threads at all breakpoints, and so misses hits. */
typedef struct _LwPrefilter LwPrefilter;

/* NULL if @condition is not one. */
LwPrefilter *lw_prefilter_new (const char *condition, GError **error);
void lw_prefilter_free (LwPrefilter *self);
/* Whether to look at the condition for @address at this stop. In host code the result can depend on
 * where the pointers lead, so that is repeated, ever more rarely. */
gboolean lw_prefilter_count_stop (LwPrefilter *self, guint64 address);
/* The condition is not valid at @address. */
void lw_prefilter_rule_out (LwPrefilter *self, guint64 address, gboolean on_device);
gboolean lw_prefilter_is_ruled_out (LwPrefilter *self, guint64 address);
/* At every location that has been reached, of which there is at least one. */
gboolean lw_prefilter_is_ruled_out_everywhere (LwPrefilter *self);

/* Host code. */

/* Whether the stops so far show that the breakpoint is meant for it. */
gboolean lw_prefilter_is_for_host (LwPrefilter *self);
/* The expression to give the debugger now, or NULL for none. */
char *lw_prefilter_install (LwPrefilter *self);
gboolean lw_prefilter_is_outdated (LwPrefilter *self);
/* @expression is NULL if the debugger must always stop at @address. */
void lw_prefilter_learn (LwPrefilter *self, guint64 address, const char *expression);
/* Whether what the debugger has been given misses no hit at @address. */
gboolean lw_prefilter_covers (LwPrefilter *self, guint64 address);

/* GPU code. */

/* With @hides_coordinates, a variable there has the name of one, such as gridDim. */
void lw_prefilter_learn_on_device (LwPrefilter *self, guint64 address, gboolean hides_coordinates);
gboolean lw_prefilter_is_on_device (LwPrefilter *self, guint64 address);
/* FALSE if the condition is sure to hold in none of @threads. */
gboolean lw_prefilter_passes (LwPrefilter *self, const LwCoordinates *threads);
/* The number (guint) in each @launch(). Borrowed. */
const GArray *lw_prefilter_get_launches (LwPrefilter *self);
