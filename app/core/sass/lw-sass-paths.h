#pragma once

#include "core/sass/lw-sass-emulator.h"

/* The ways that lead to each instruction of a function, and what a thread may write along them. */
typedef struct _LwPaths LwPaths;

/* @code has to outlive it. */
LwPaths *lw_paths_new (const GArray *code);
void lw_paths_free (LwPaths *self);

/* Whether a thread can get to @index in a way that the code does not show: by a call, or by an
 * indirect branch. */
gboolean lw_paths_is_open (const LwPaths *self, guint index);
/* Whether a branch at or behind @index leads to it, other than one that gives lanes their turns.
 * If so, adds to @written what the instructions from @index on may write before a thread takes that
 * branch, and to @sources the earlier branches (guint) that lead among them, or G_MAXUINT for a way
 * that the code does not show. */
gboolean lw_paths_find_returns (LwPaths *self, guint index, LwSlotSet *written, GArray *sources);
/* A new array with a boolean for each instruction: whether it is @goal, or leads there. */
guint8 *lw_paths_find_leading (LwPaths *self, guint goal);
/* The first instruction that all ways from @branch to @goal pass, which may be @goal. Adds to
 * @written what they may write before it, and says whether some way does not come to it. */
guint lw_paths_find_meeting (
    LwPaths *self, guint branch, guint goal, LwSlotSet *written, gboolean *may_leave);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwPaths, lw_paths_free)
